// What it takes to serve one access by 32 neighbouring work-items at once.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

constexpr int WARP = 32, SECTOR = 32, CACHE_LINE = 128, BANKS = 32, WORD = 4;
/** A work-item gets at most so many bytes at a time. */
constexpr int WIDEST = 16;

struct Access {
  uint32_t request;
  uint16_t lane, size;
  uint64_t address;
};

using Accesses = std::vector<Access>;

/** The distinct blocks of `unit` bytes that these accesses reach, in order. */
inline std::vector<uint64_t> unitsOf(const Accesses &accesses, int unit) {
  std::vector<uint64_t> units;
  for (const Access &each : accesses)
    for (uint64_t at = each.address / unit; at <= (each.address + each.size - 1) / unit; at++) units.push_back(at);
  std::sort(units.begin(), units.end());
  units.erase(std::unique(units.begin(), units.end()), units.end());
  return units;
}

/** The number of distinct addresses, and the most accesses that any of them has. */
inline std::pair<int, int> placesOf(Accesses accesses) {
  std::sort(accesses.begin(), accesses.end(), [](auto &a, auto &b) { return a.address < b.address; });
  int places = 0, most = 0, run = 0;
  for (size_t at = 0; at < accesses.size(); at++) {
    bool same = at > 0 && accesses[at].address == accesses[at - 1].address;
    places += !same;
    most = std::max(most, run = same ? run + 1 : 1);
  }
  return {places, most};
}

/** Wider accesses as the pieces in which they are served, one after the other. */
inline std::vector<Accesses> piecesOf(const Accesses &accesses) {
  std::vector<Accesses> pieces((accesses[0].size + WIDEST - 1) / WIDEST);
  for (const Access &each : accesses)
    for (int at = 0; at < std::min(each.size, accesses[0].size); at += WIDEST)
      pieces[at / WIDEST].push_back({0, each.lane, (uint16_t)std::min(WIDEST, each.size - at), each.address + at});
  return pieces;
}

/**
 * For accesses that walk through local memory: if all lanes are equally far into their 16 bytes, the compiler makes one
 * wide access of several turns. Gives the number of those turns.
 */
inline int widen(Accesses &accesses) {
  const Access first = accesses[0];
  auto inStep = [&](const Access &each) { return each.address % WIDEST == first.address % WIDEST; };
  if (WIDEST % first.size || !std::all_of(accesses.begin(), accesses.end(), inStep)) return 1;
  for (Access &each : accesses) each = {0, each.lane, WIDEST, each.address / WIDEST * WIDEST};
  return WIDEST / first.size;
}

/**
 * Local memory serves one word of each bank in a pass, to as many work-items as ask for 128 bytes together. Gives the
 * passes for a piece, and the fewest that accesses of its width need.
 */
inline std::pair<int, int> passesOf(const Accesses &piece) {
  int together = CACHE_LINE / std::max<int>(piece[0].size, WORD), passes = 0, least = 0;
  for (int first = 0; first < WARP; first += together) {
    Accesses served;
    for (const Access &each : piece)
      if (each.lane >= first && each.lane < first + together) served.push_back(each);
    int words[BANKS] = {};
    for (uint64_t word : unitsOf(served, WORD)) words[word % BANKS]++;
    passes += *std::max_element(words, words + BANKS);
    least += !served.empty();
  }
  return {passes, least};
}
