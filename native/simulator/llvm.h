// The part of LLVM's C interface that reads a program. Oclgrind has loaded it, so LLVM's headers are not needed.
#pragma once

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>

/** A value, an instruction, a block or a type. */
using Ref = const void *;

enum Opcode { RET = 1, ADD = 8, SUB = 10, MUL = 12, SHL = 20, GEP = 29, TRUNC = 30, ZEXT = 31, SEXT = 32,
              PTRTOINT = 39, BITCAST = 41, ICMP = 42, PHI = 44, CALL = 45 };
constexpr int INTEGER_TYPE = 8, POINTER_TYPE = 12;

inline void *llvmFunction(const char *name) {
  if (void *found = dlsym(RTLD_DEFAULT, name)) return found;
  fprintf(stderr, "this build of Oclgrind does not give LLVM's %s\n", name);
  exit(1);
}

#define LLVM(result, name, ...) inline const auto name = (result(*)(__VA_ARGS__))llvmFunction("LLVM" #name)
LLVM(void, ParseCommandLineOptions, int, const char *const *, const char *);
LLVM(Ref, GetFirstBasicBlock, Ref);
LLVM(Ref, GetNextBasicBlock, Ref);
LLVM(Ref, GetFirstInstruction, Ref);
LLVM(Ref, GetNextInstruction, Ref);
LLVM(Ref, GetBasicBlockTerminator, Ref);
LLVM(unsigned, GetNumSuccessors, Ref);
LLVM(Ref, GetSuccessor, Ref, unsigned);
LLVM(int, GetInstructionOpcode, Ref);
LLVM(int, GetNumOperands, Ref);
LLVM(Ref, GetOperand, Ref, unsigned);
LLVM(int, IsConstant, Ref);
LLVM(Ref, GetCalledValue, Ref);
LLVM(Ref, IsAFunction, Ref);
LLVM(const char *, GetValueName, Ref);
LLVM(Ref, TypeOf, Ref);
LLVM(int, GetTypeKind, Ref);
LLVM(unsigned, GetPointerAddressSpace, Ref);
LLVM(unsigned, GetIntTypeWidth, Ref);
LLVM(char *, PrintTypeToString, Ref);
LLVM(unsigned, GetDebugLocLine, Ref);
LLVM(const char *, GetDebugLocFilename, Ref, unsigned *);
