// Runs chosen work-groups of one kernel in Oclgrind, for `src/worker/profile/simulation/simulator.ts`.
// It is sent the program, and answers with its code. Then it is sent launches, and answers each with its counts.

#include <oclgrind/Context.h>
#include <oclgrind/Program.h>

#include "tracer.h"

// Oclgrind's own header for this class needs LLVM's.
namespace oclgrind {
class Kernel {
public:
  const llvm::Function *getFunction() const;
  void setArgument(unsigned int index, TypedValue value);
};
}  // namespace oclgrind

using oclgrind::Kernel;

enum ArgumentKind { VALUE, LOCAL, BUFFER, IMAGE };
/** How an operand that no instruction makes is sent. */
constexpr int CONSTANT = -1, PARAMETER = -2;

static void sendCode(const Code &code) {
  Json json;
  json.field("instructions").open('[');
  for (const Instruction &each : code.instructions) {
    unsigned length = 0;
    const char *file = GetDebugLocFilename(each.ref, &length);
    json.open('{').field("opcode", each.opcode).field("block", each.block->id).field("type", PrintTypeToString(TypeOf(each.ref)));
    json.field("file", length ? std::string(file, length) : "").field("line", GetDebugLocLine(each.ref));
    if (each.opcode == CALL) json.field("callee", GetValueName(GetCalledValue(each.ref)));
    std::vector<double> operands;
    for (int k = 0; k < GetNumOperands(each.ref); k++) {
      Ref operand = GetOperand(each.ref, k);
      operands.push_back(code.find(operand) ? code.find(operand)->id : IsConstant(operand) ? CONSTANT : PARAMETER);
    }
    json.field("operands").list(operands).close('}');
  }
  std::vector<double> exits;
  for (const Loop &loop : code.loops)
    for (const Block *block : loop.exiting) exits.push_back(block->id);
  json.close(']').field("loopExits").list(exits).send();
}

static void sendCounts(const Tracer &tracer) {
  static const char *SPACES[] = {"private", "global", "constant", "local"}, *USES[] = {"load", "store", "atomic"};
  Json json;
  json.field("steps", tracer.steps).field("cut", tracer.cut).field("skewed", tracer.isSkewed()).field("spans").open('[');
  for (auto [key, span] : tracer.counts.spans) json.list({(double)key.first, (double)key.second, (double)(span.second - span.first)});
  json.close(']').field("groups").open('[');
  for (const GroupCounts &group : tracer.counts.groups) {
    json.open('{').field("instructions", group.instructions).field("touched").open('[');
    for (auto [key, bytes] : group.touched) json.list({(double)key.first, (double)key.second, bytes});
    json.close(']').close('}');
  }
  json.close(']').field("blocks").open('[');
  for (auto &[id, block] : tracer.counts.blocks) {
    json.open('{').field("block", id).field("runs", block.runs).field("issues", block.issues).field("idle").open('[');
    for (auto [blamed, issues] : block.idle) json.list({(double)blamed, issues});
    json.close(']').close('}');
  }
  json.close(']').field("accesses").open('[');
  for (auto &[key, own] : tracer.counts.accesses) {
    auto [id, space, use] = key;
    json.open('{').field("instruction", id).field("space", SPACES[space]).field("use", USES[use]);
#define SEND(count) json.field(#count, own.count)
    SEND(size), SEND(bytes), SEND(freshBytes), SEND(freshSectors), SEND(requests), SEND(sectors), SEND(leastSectors);
    SEND(lines), SEND(places), SEND(repeats), SEND(passes), SEND(leastPasses), SEND(atomics);
    json.field("targets", own.targets.size()).field("strides").open('{');
    const char *names[] = {"x", "y", "z", "turn"};
    for (int k = 0; k < 4; k++)
      if (own.probes[0] && own.probes[k + 1]) json.field(names[k], (int64_t)(*own.probes[k + 1] - *own.probes[0]));
    json.close('}').close('}');
  }
  json.close(']').send();
}

static Size3 receiveSize() { return {receiveNumber(), receiveNumber(), receiveNumber()}; }

static void receiveArgument(Kernel &kernel, unsigned index, const Pages &pages, std::list<oclgrind::Image> &images) {
  auto set = [&](const void *data, size_t bytes) { kernel.setArgument(index, {(unsigned)bytes, 1, (unsigned char *)data}); };
  uint64_t kind = receiveNumber();
  if (kind == LOCAL) return set(nullptr, receiveNumber());
  if (kind == VALUE) {
    std::string bytes = receiveBytes();
    return set(bytes.data(), bytes.size());
  }
  size_t address = pages.addressOf(receiveNumber());
  address += receiveNumber();
  if (kind == BUFFER) return set(&address, sizeof address);
  oclgrind::Image *image = &images.emplace_back(oclgrind::Image{address});
  image->format.image_channel_order = receiveNumber();
  image->format.image_channel_data_type = receiveNumber();
  image->desc.image_type = receiveNumber();
  Size3 extent = receiveSize();
  image->desc.image_width = extent.x, image->desc.image_height = extent.y, image->desc.image_depth = extent.z;
  set(&image, sizeof image);
}

static void simulate(oclgrind::Context &context, Kernel &kernel, const Code &code) {
  unsigned dimensions = receiveNumber();
  Size3 offset = receiveSize(), global = receiveSize(), local = receiveSize();
  Pages pages(*context.getGlobalMemory());
  for (uint64_t count = receiveNumber(); count > 0; count--) pages.add(receiveNumber());
  std::list<oclgrind::Image> images;
  for (uint64_t index = 0, count = receiveNumber(); index < count; index++) receiveArgument(kernel, index, pages, images);
  std::vector<Size3> groups(receiveNumber());
  for (Size3 &group : groups) group = receiveSize();
  uint64_t turns = receiveNumber(), steps = receiveNumber();

  Tracer tracer(&context, code, pages, groups, turns, steps);
  context.registerPlugin(&tracer);
  oclgrind::KernelInvocation::run(&context, &kernel, dimensions, offset, global, local);
  context.unregisterPlugin(&tracer);
  if (!tracer.failure.empty()) stop(tracer.failure);
  sendCounts(tracer);
}

int main() try {
  // Without it, Oclgrind first lists all of a launch's groups.
  setenv("OCLGRIND_QUICK", "1", true);
  // An instruction that the optimiser takes out of two branches has the line of neither.
  const char *options[] = {"simulator", "-simplifycfg-hoist-common=false", "-simplifycfg-sink-common=false"};
  ParseCommandLineOptions(3, options, "");
  oclgrind::Context context;
  // Its own plugins look for faults, which is the job of `bench check`.
  context.m_plugins.clear();
  oclgrind::Program program(&context, receiveBytes());
  if (!program.build(oclgrind::Program::BUILD, receiveBytes().c_str())) stop(program.getBuildLog());
  Kernel *kernel = program.createKernel(receiveBytes());
  if (!kernel) stop("");
  const Code code(kernel->getFunction());
  sendCode(code);
  for (;;) simulate(context, *kernel, code);
} catch (oclgrind::FatalError &error) {
  stop(error.what());
}
