// What it takes to serve one access by 32 neighbouring work-items at once.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

constexpr int WARP = 32, SECTOR = 32, CACHE_LINE = 128, BANKS = 32, WORD = 4;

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

/**
 * Local memory serves one word of each bank in a pass, to as many work-items as ask for 128 bytes together. A work-item
 * gets at most 16 bytes at a time. Gives the passes, and the fewest that accesses of this width need.
 */
inline std::pair<int, int> passesOf(const Accesses &accesses) {
  int size = accesses[0].size, width = std::clamp(size, WORD, 16), together = CACHE_LINE / width;
  int passes = 0, least = 0;
  for (int piece = 0; piece < size; piece += width) {
    for (int first = 0; first < WARP; first += together) {
      Accesses served;
      for (Access each : accesses) {
        if (each.lane < first || each.lane >= first + together || each.size <= piece) continue;
        served.push_back({0, 0, (uint16_t)std::min(width, each.size - piece), each.address + piece});
      }
      int words[BANKS] = {};
      for (uint64_t word : unitsOf(served, WORD)) words[word % BANKS]++;
      passes += *std::max_element(words, words + BANKS);
      least += !served.empty();
    }
  }
  return {passes, least};
}
