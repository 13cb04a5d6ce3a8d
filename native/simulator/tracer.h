// Watches the work-groups of one launch, and counts what each block and each access of the code does.
#pragma once

#include <oclgrind/KernelInvocation.h>
#include <oclgrind/Plugin.h>
#include <oclgrind/WorkGroup.h>

#include <optional>

#include "pages.h"
#include "requests.h"
#include "walk.h"

using oclgrind::Size3;

enum Use { LOAD, STORE, ATOMIC };

/** Of one instruction, in one address space. `src/core/stored/profile.ts` says what each count is. */
struct AccessCounts {
  double bytes, freshBytes, freshSectors, requests, sectors, leastSectors, lines, places, repeats, passes, leastPasses;
  int size;
  size_t atomics;
  std::set<uint64_t> targets;
  /** The first address of one work-item, those of its neighbours in each dimension, and its own second. */
  std::optional<uint64_t> probes[5];
};

struct BlockCounts {
  double runs, issues;
  /** Turns of lanes that sat out this block, by the block whose branch had sent them elsewhere. */
  std::map<int, double> idle;
};

struct GroupCounts {
  double instructions;
  /** Bytes that no earlier group touched, by the buffer and whether they were written. */
  std::map<std::pair<int, bool>, double> touched;
};

struct Counts {
  std::map<std::tuple<int, int, Use>, AccessCounts> accesses;
  std::map<int, BlockCounts> blocks;
  std::vector<GroupCounts> groups;
  /** The lowest and the highest address, likewise. */
  std::map<std::pair<int, bool>, std::pair<uint64_t, uint64_t>> spans;
};

class Tracer : public oclgrind::Plugin {
public:
  Counts counts;
  size_t steps = 0;
  /** Whether the steps ran out within the first group. A later group that runs out of them is left out. */
  bool cut = false;
  std::string failure;

  Tracer(const oclgrind::Context *context, const Code &code, Pages &pages, std::vector<Size3> groups, int64_t turns, size_t mostSteps)
      : Plugin(context), code(code), pages(pages), groups(groups), strides{turns}, mostSteps(mostSteps) {}

  bool isSkewed() const { return strides.skewed; }
  bool isThreadSafe() const override { return false; }

  void kernelBegin(const oclgrind::KernelInvocation *launch) override {
    // Oclgrind has no public way to choose the groups.
    const_cast<oclgrind::KernelInvocation *>(launch)->m_workGroups = groups;
    for (int d = 0; d < 3; d++) probed[d] = groups[0][d] * launch->getLocalSize()[d] + launch->getGlobalOffset()[d];
  }

  void kernelEnd(const oclgrind::KernelInvocation *) override {
    if (steps <= mostSteps) return;
    cut = finished.groups.empty();
    if (cut) workGroupComplete(nullptr);
    else counts = finished;
  }

  void log(oclgrind::MessageType, const char *message) override {
    if (steps <= mostSteps && strstr(message, "FATAL ERROR")) failure = message;
  }

  void workGroupBegin(const oclgrind::WorkGroup *group) override {
    size = group->getGroupSize();
    counts.groups.emplace_back();
  }

  void workItemBegin(const oclgrind::WorkItem *item) override {
    Size3 local = item->getLocalID(), global = item->getGlobalID();
    Item &added = items[item];
    added.index = local.x + size.x * (local.y + size.y * local.z);
    for (int probe = 0; probe < 4; probe++) {
      Size3 wanted = probed;
      if (probe) wanted[probe - 1]++;
      if (global == wanted) added.probe = probe;
    }
  }

  void instructionExecuted(const oclgrind::WorkItem *item, const llvm::Instruction *ref, const oclgrind::TypedValue &result) override {
    const Instruction *instruction = code.find(ref);
    if (!instruction) return;
    Item &state = reach(item, *instruction);
    state.entered = false;
    // Oclgrind leaves the bits above such a width set.
    if (instruction->mask) oclgrind::TypedValue(result).setUInt(result.getUInt() & instruction->mask);
    counts.groups.back().instructions += state.walk.weight;
    state.walk.executed(*instruction, *item, result);
    step();
  }

  void memoryLoad(const oclgrind::Memory *memory, const oclgrind::WorkItem *item, size_t address, size_t bytes) override {
    access(*memory, item, LOAD, address, bytes);
  }
  void memoryStore(const oclgrind::Memory *memory, const oclgrind::WorkItem *item, size_t address, size_t bytes, const uint8_t *) override {
    access(*memory, item, STORE, address, bytes);
  }
  void memoryAtomicLoad(const oclgrind::Memory *memory, const oclgrind::WorkItem *item, oclgrind::AtomicOp, size_t address, size_t bytes) override {
    access(*memory, item, ATOMIC, address, bytes);
  }
  // An asynchronous copy belongs to the whole group, and counts as bytes of the instruction that waits for it.
  void memoryLoad(const oclgrind::Memory *memory, const oclgrind::WorkGroup *, size_t address, size_t bytes) override {
    move(*memory, *last, memory->getAddressSpace(), LOAD, address, bytes, current->walk.weight);
    step();
  }
  void memoryStore(const oclgrind::Memory *memory, const oclgrind::WorkGroup *, size_t address, size_t bytes, const uint8_t *) override {
    move(*memory, *last, memory->getAddressSpace(), STORE, address, bytes, current->walk.weight);
    step();
  }

  void workGroupComplete(const oclgrind::WorkGroup *) override {
    countVisits();
    countRequests();
    finished = counts;
    items.clear(), visits.clear(), requests.clear(), accesses.clear(), slots.clear(), strides.byLoop.clear();
    running = nullptr;
  }

private:
  /** Fetching a page takes about as long as so many instructions. */
  static constexpr size_t PAGE_STEPS = 300;

  struct Item {
    Walk walk;
    int index, probe = -1, visit = -1;
    bool entered = false;
  };
  /** One run of a block by the lanes of a warp. `from` is the visit before it. */
  struct Visit {
    int block, from, warp, lanes = 0, blamed = -1;
    double weights = 0, weight = 0;
  };
  struct Request {
    AccessCounts *counts;
    int space;
    double weight = 0;
  };
  /** Which bytes of a sector were touched: ever, and by the latest group that touched it. */
  struct Touched {
    uint32_t ever, lately, group;
  };

  const Code &code;
  Pages &pages;
  const std::vector<Size3> groups;
  Strides strides;
  const size_t mostSteps;
  Counts finished;
  Size3 size, probed;
  std::unordered_map<const oclgrind::WorkItem *, Item> items;
  const oclgrind::WorkItem *running = nullptr;
  Item *current = nullptr;
  const Instruction *last = nullptr;
  std::vector<Visit> visits;
  std::vector<Request> requests;
  Accesses accesses;
  /** Where in `visits` or `requests` the lanes of a warp meet. */
  std::unordered_map<uint64_t, uint32_t> slots;
  std::unordered_map<uint64_t, Touched> sectors;

  void step() {
    if (++steps > mostSteps) throw oclgrind::FatalError("out of steps", __FILE__, __LINE__);
  }

  template <typename T> uint32_t slot(const Item &item, uint64_t what, std::vector<T> &list, T first) {
    auto [found, added] = slots.try_emplace(mix(mix(item.walk.context, what), item.index / WARP), list.size());
    if (added) list.push_back(first);
    return found->second;
  }

  /** Oclgrind tells of an instruction's accesses before the instruction itself, and either may begin a block. */
  Item &reach(const oclgrind::WorkItem *item, const Instruction &instruction) {
    if (item != running) current = &items[running = item];
    last = &instruction;
    const Block &block = *instruction.block;
    if (&instruction != block.instructions[0] || current->entered) return *current;
    current->entered = true;
    current->walk.enter(block, strides);
    current->visit = slot(*current, ~(uint64_t)block.id, visits, Visit{block.id, current->visit, current->index / WARP});
    Visit &visit = visits[current->visit];
    visit.lanes++;
    visit.weights += current->walk.weight;
    visit.weight = std::max(visit.weight, current->walk.weight);
    return *current;
  }

  AccessCounts &move(const oclgrind::Memory &memory, const Instruction &instruction, int space, Use use, uint64_t address, size_t bytes, double weight) {
    AccessCounts &own = counts.accesses[{instruction.id, space, use}];
    own.bytes += weight * bytes;
    own.size = bytes;
    if (memory.getAddressSpace() != oclgrind::AddrSpaceGlobal || !memory.isAddressValid(address, bytes)) return own;
    int buffer = pages.bufferAt(address);
    if (buffer < 0) return own;
    steps += PAGE_STEPS * pages.fetch(buffer, memory.extractOffset(address), bytes);
    auto &[low, high] = counts.spans.try_emplace({buffer, use != LOAD}, address, address).first->second;
    low = std::min(low, address), high = std::max(high, address + bytes);
    for (uint64_t at = address, end = address + bytes; at < end; at = (at / SECTOR + 1) * SECTOR) {
      uint32_t mask = ((1ull << std::min<uint64_t>(end - at, SECTOR)) - 1) << at % SECTOR;
      Touched &touched = sectors[at / SECTOR * 2 + (use != LOAD)];
      if (touched.group != counts.groups.size()) touched = {touched.ever, 0, (uint32_t)counts.groups.size()};
      own.freshSectors += weight * !touched.lately;
      own.freshBytes += weight * __builtin_popcount(mask & ~touched.lately);
      counts.groups.back().touched[{buffer, use != LOAD}] += weight * __builtin_popcount(mask & ~touched.ever);
      touched.ever |= mask, touched.lately |= mask;
    }
    return own;
  }

  void access(const oclgrind::Memory &memory, const oclgrind::WorkItem *item, Use use, uint64_t address, size_t bytes) {
    const Instruction *instruction = code.find(item->getCurrentInstruction());
    if (!instruction || !bytes) return;
    Item &state = reach(item, *instruction);
    int space = memory.getAddressSpace();
    // NVIDIA's driver reads a `constant` argument as global memory, and keeps only the program's own tables apart.
    if (space == oclgrind::AddrSpaceGlobal && instruction->constant && pages.bufferAt(address) < 0) space = oclgrind::AddrSpaceConstant;
    AccessCounts &own = move(memory, *instruction, space, use, address, bytes, state.walk.weight);
    if (space == oclgrind::AddrSpacePrivate) return;
    if (use == ATOMIC) own.atomics++, own.targets.insert(address);
    if (state.probe >= 0) {
      auto &probe = own.probes[state.probe == 0 && own.probes[0] ? 4 : state.probe];
      if (!probe) probe = address;
    }
    uint32_t request = slot(state, (uint64_t)&own, requests, Request{&own, space});
    requests[request].weight = std::max(requests[request].weight, state.walk.weight);
    accesses.push_back({request, (uint16_t)(state.index % WARP), (uint16_t)std::min<size_t>(bytes, UINT16_MAX), address});
  }

  /** Lanes that are missing from a visit are blamed on the latest branch at which their number fell. */
  void countVisits() {
    for (Visit &visit : visits) {
      int from = visit.from;
      while (from >= 0 && visits[from].lanes < visit.lanes) from = visits[from].from;
      if (from >= 0) visit.blamed = visits[from].lanes > visit.lanes ? visits[from].block : visits[from].blamed;
      BlockCounts &block = counts.blocks[visit.block];
      block.runs += visit.weights;
      block.issues += visit.weight;
      int lanes = std::min<int>(WARP, size.x * size.y * size.z - visit.warp * WARP);
      if (visit.blamed >= 0) block.idle[visit.blamed] += visit.weight - visit.weights / lanes;
    }
  }

  void countRequests() {
    std::stable_sort(accesses.begin(), accesses.end(), [](auto &a, auto &b) { return a.request < b.request; });
    for (auto begin = accesses.begin(), end = begin; begin != accesses.end(); begin = end) {
      while (end != accesses.end() && end->request == begin->request) end++;
      Accesses served(begin, end);
      auto [own, space, weight] = requests[begin->request];
      auto [places, repeats] = placesOf(served);
      own->requests += weight;
      own->places += weight * places;
      own->repeats += weight * repeats;
      if (space == oclgrind::AddrSpaceLocal) {
        const auto &firstAddress = own->probes[0], &secondAddress = own->probes[4];
        bool walks = !own->atomics && secondAddress && *secondAddress == *firstAddress + begin->size;
        if (walks) weight /= widen(served);
        for (const Accesses &piece : piecesOf(served)) {
          auto [passes, least] = passesOf(piece);
          own->passes += weight * passes;
          own->leastPasses += weight * least;
        }
      } else {
        own->leastSectors += weight * ((places * begin->size + SECTOR - 1) / SECTOR);
        for (const Accesses &piece : piecesOf(served)) {
          own->sectors += weight * unitsOf(piece, SECTOR).size();
          own->lines += weight * unitsOf(piece, CACHE_LINE).size();
        }
      }
    }
  }
};
