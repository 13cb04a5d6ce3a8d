// A kernel's instructions, blocks and loops, with those of the functions that it calls.
#pragma once

#include <oclgrind/common.h>

#include <algorithm>
#include <deque>

#include "llvm.h"

struct Block;
struct Loop;

struct Instruction {
  int id, opcode;
  Ref ref;
  Block *block;
  /** Whether an operand points to constant memory, which Oclgrind does not tell from global memory. */
  bool constant = false;
  /** Of an integer whose width is no whole number of bytes, as the optimiser makes for a `switch`. */
  uint64_t mask = 0;
  /** For a loop's counter, which of them it is. */
  int counter = -1;
};

struct Block {
  int id;
  bool beginsFunction;
  std::vector<Instruction *> instructions;
  std::vector<Block *> next, previous;
  /** The loop that begins here. */
  Loop *loop = nullptr;
};

struct Loop {
  Block *header;
  std::set<const Block *> blocks;
  std::vector<const Block *> exiting;
  /** A counter is a value to which every turn adds the same. */
  int counters = 0;
  /** Set where the only way out compares values that move evenly with the counters. */
  const Instruction *test = nullptr;
  /** Whether it has a branch that is no loop's end, so that its turns may differ. */
  bool branches = false;
};

class Code {
public:
  std::deque<Instruction> instructions;
  std::deque<Block> blocks;
  std::deque<Loop> loops;

  explicit Code(Ref kernel) {
    add(kernel);
    for (size_t at = 0; at < instructions.size(); at++)
      if (instructions[at].opcode == CALL) add(IsAFunction(GetCalledValue(instructions[at].ref)));
    std::set<const Block *> ends;
    for (Loop &loop : loops) findCounters(loop), ends.insert(loop.exiting.begin(), loop.exiting.end());
    for (Loop &loop : loops)
      for (const Block *block : loop.blocks) loop.branches |= block->next.size() > 1 && !ends.count(block);
  }

  Instruction *find(Ref value) const {
    auto found = byRef.find(value);
    return found == byRef.end() ? nullptr : found->second;
  }

private:
  std::unordered_map<Ref, Instruction *> byRef;
  std::unordered_map<Ref, Block *> blockByRef;

  void add(Ref function) {
    Ref entry = function ? GetFirstBasicBlock(function) : nullptr;
    if (!entry || blockByRef.count(entry)) return;
    for (Ref ref = entry; ref; ref = GetNextBasicBlock(ref)) {
      Block &block = blocks.emplace_back(Block{(int)blocks.size(), ref == entry});
      blockByRef[ref] = &block;
      for (Ref each = GetFirstInstruction(ref); each; each = GetNextInstruction(each)) add(each, block);
    }
    for (Ref ref = entry; ref; ref = GetNextBasicBlock(ref)) {
      Ref last = GetBasicBlockTerminator(ref);
      for (unsigned k = 0; k < GetNumSuccessors(last); k++) {
        Block *from = blockByRef[ref], *to = blockByRef[GetSuccessor(last, k)];
        from->next.push_back(to);
        to->previous.push_back(from);
      }
    }
    std::map<Block *, bool> open;
    findLoops(blockByRef[entry], open);
  }

  void add(Ref ref, Block &block) {
    Instruction &added = instructions.emplace_back(Instruction{(int)instructions.size(), GetInstructionOpcode(ref), ref, &block});
    for (int k = 0; k < GetNumOperands(ref); k++) {
      Ref type = TypeOf(GetOperand(ref, k));
      added.constant |= GetTypeKind(type) == POINTER_TYPE && GetPointerAddressSpace(type) == oclgrind::AddrSpaceConstant;
    }
    unsigned bits = GetTypeKind(TypeOf(ref)) == INTEGER_TYPE ? GetIntTypeWidth(TypeOf(ref)) : 0;
    if (bits % 8 && bits > 1 && bits < 64) added.mask = (1ull << bits) - 1;
    block.instructions.push_back(byRef[ref] = &added);
  }

  /** A branch to a block that the search has not yet left closes a loop. */
  void findLoops(Block *block, std::map<Block *, bool> &open) {
    open[block] = true;
    for (Block *next : block->next) {
      if (!open.count(next)) findLoops(next, open);
      else if (open[next]) {
        if (!next->loop) next->loop = &loops.emplace_back(Loop{next, {next}});
        include(*next->loop, block);
      }
    }
    open[block] = false;
  }

  static void include(Loop &loop, Block *block) {
    if (!loop.blocks.insert(block).second) return;
    for (Block *earlier : block->previous) include(loop, earlier);
  }

  /** How a value changes from turn to turn. */
  enum Motion { STILL, EVEN, OTHER };
  using Motions = std::map<Ref, Motion>;

  Motion motionOf(Ref value, const Loop &loop, Motions &known) const {
    const Instruction *made = find(value);
    if (!made || !loop.blocks.count(made->block)) return STILL;
    if (made->opcode == PHI) return made->block == loop.header && made->counter >= 0 ? EVEN : OTHER;
    if (known.count(value)) return known[value];
    int moving[3] = {};
    for (int k = 0; k < GetNumOperands(value); k++) moving[motionOf(GetOperand(value, k), loop, known)]++;
    static const std::set<int> SUMS = {ADD, SUB, GEP, TRUNC, ZEXT, SEXT, PTRTOINT, BITCAST, ICMP};
    bool scales = (made->opcode == MUL && moving[EVEN] == 1) || (made->opcode == SHL && IsConstant(GetOperand(value, 1)));
    return known[value] = moving[OTHER] ? OTHER : !moving[EVEN] ? STILL : scales || SUMS.count(made->opcode) ? EVEN : OTHER;
  }

  bool isCounter(const Instruction &phi, const Loop &loop) const {
    if (phi.opcode != PHI || GetNumOperands(phi.ref) != 2 || oclgrind::getValueSize((const llvm::Value *)phi.ref).second != 1)
      return false;
    for (int side : {0, 1}) {
      const Instruction *step = find(GetOperand(phi.ref, side));
      if (!step || !loop.blocks.count(step->block) || GetNumOperands(step->ref) != 2) continue;
      Motions known;
      Ref a = GetOperand(step->ref, 0), b = GetOperand(step->ref, 1);
      if (step->opcode == ADD && b == phi.ref) std::swap(a, b);
      bool adds = step->opcode == ADD || step->opcode == SUB || step->opcode == GEP;
      if (adds && a == phi.ref && motionOf(b, loop, known) == STILL) return true;
    }
    return false;
  }

  void findCounters(Loop &loop) {
    for (Instruction *each : loop.header->instructions)
      if (isCounter(*each, loop)) each->counter = loop.counters++;
    for (const Block *block : loop.blocks) {
      auto outside = [&](Block *next) { return !loop.blocks.count(next); };
      if (std::any_of(block->next.begin(), block->next.end(), outside)) loop.exiting.push_back(block);
    }
    if (loop.exiting.size() != 1) return;
    const Instruction *test = find(GetOperand(loop.exiting[0]->instructions.back()->ref, 0));
    Motions known;
    if (test && test->opcode == ICMP && motionOf(test->ref, loop, known) == EVEN) loop.test = test;
  }
};
