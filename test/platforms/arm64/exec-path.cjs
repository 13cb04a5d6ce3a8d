// This machine cannot start an arm64 program by itself, so child processes go through the script too.
process.execPath = `${__dirname}/node`;
