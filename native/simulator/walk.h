// Where one work-item is: in which calls, and at which turn of which loops. Work-items that reach a block with the
// same `context` would run it together on a GPU.
//
// A long counted loop is sampled. Its first two turns show how its counters move and where it ends. From then on the
// counters jump ahead, and each turn that runs has the `weight` of those that it stands for.
#pragma once

#include <oclgrind/WorkItem.h>

#include "code.h"

inline uint64_t mix(uint64_t a, uint64_t b) {
  uint64_t hash = (a ^ a >> 31) * 0x9e3779b97f4a7c15 + b + 1;
  return (hash ^ hash >> 29) * 0xbf58476d1ce4e5b9;
}

/** Work-items must jump alike to stay side by side, so the first to reach a loop sets its stride for the group. */
struct Strides {
  /** How many turns of a loop to sample, or 0 for all. */
  int64_t turns;
  std::unordered_map<uint64_t, int64_t> byLoop;
  /** Whether turns were skipped that may have differed from the others. */
  bool skewed = false;

  int64_t of(uint64_t loop, int64_t left) {
    if (byLoop.count(loop)) return byLoop[loop];
    // An odd stride keeps step with a kernel that alternates between two buffers.
    return turns && left > 2 * turns ? byLoop[loop] = (left / turns + 1) | 1 : 1;
  }
};

class Walk {
public:
  uint64_t context = 0;
  double weight = 1;

  void enter(const Block &block, Strides &strides) {
    if (block.beginsFunction) {
      frames.push_back({nullptr, context, weight});
      context = mix(context, lastCall);
    }
    while (frames.back().loop && !frames.back().loop->blocks.count(&block)) leave();
    if (!block.loop) return;
    if (frames.back().loop != block.loop) {
      frames.push_back({block.loop, context, weight});
      frames.back().counters.resize(block.loop->counters);
    }
    Frame &frame = frames.back();
    uint64_t loop = mix(frame.outerContext, block.id);
    frame.turn += frame.jumped = frame.jump;
    int64_t left = frame.lastTurn - frame.turn;
    if (frame.turn == 2 && left > 0) frame.stride = strides.of(loop, left);
    strides.skewed |= frame.stride > 1 && block.loop->branches;
    frame.jump = std::max<int64_t>(1, std::min(frame.stride, left));
    context = mix(loop, frame.turn);
    weight = frame.outerWeight * frame.jump;
  }

  void executed(const Instruction &instruction, const oclgrind::WorkItem &item, oclgrind::TypedValue result) {
    Frame &frame = frames.back();
    if (instruction.opcode == CALL) lastCall = instruction.id;
    else if (instruction.opcode == RET) leave();
    else if (!frame.loop || !frame.loop->test) return;
    else if (instruction.counter >= 0) advance(frame, frame.counters[instruction.counter], result);
    else if (&instruction == frame.loop->test && frame.turn < 2) {
      auto side = [&](int k) { return item.getOperand((const llvm::Value *)GetOperand(instruction.ref, k)).getSInt(); };
      int64_t gap = side(0) - side(1);
      if (frame.turn == 0) frame.firstGap = gap;
      else if (gap != frame.firstGap) frame.lastTurn = frame.firstGap / (frame.firstGap - gap);
    }
  }

private:
  struct Counter {
    uint64_t first, step;
  };
  /** A call or a loop. */
  struct Frame {
    const Loop *loop;
    uint64_t outerContext;
    double outerWeight;
    int64_t turn = -1, jump = 1, jumped = 1, stride = 1, firstGap = 0, lastTurn = 0;
    std::vector<Counter> counters;
  };
  std::vector<Frame> frames;
  int lastCall = 0;

  void leave() {
    context = frames.back().outerContext;
    weight = frames.back().outerWeight;
    frames.pop_back();
  }

  static void advance(const Frame &frame, Counter &counter, oclgrind::TypedValue &value) {
    if (frame.turn == 0) counter.first = value.getUInt();
    else if (frame.turn == 1) counter.step = value.getUInt() - counter.first;
    else if (frame.jumped > 1) value.setUInt(value.getUInt() + (frame.jumped - 1) * counter.step);
  }
};
