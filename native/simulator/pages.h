// The launch's buffers. They may hold gigabytes, of which a few groups need little, so each page is asked for at its first use.
#pragma once

#include <oclgrind/Memory.h>
#include <sys/mman.h>

#include "channel.h"

class Pages {
public:
  explicit Pages(oclgrind::Memory &memory) : memory(memory) {}

  ~Pages() {
    for (Buffer &buffer : buffers) {
      memory.deallocateBuffer(buffer.address);
      munmap(buffer.data, buffer.size);
    }
  }

  void add(size_t size) {
    void *data = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (data == MAP_FAILED) stop("there is no room for the buffers");
    size_t address = memory.createHostBuffer(size, data, CL_MEM_USE_HOST_PTR);
    buffers.push_back({(char *)data, size, address, std::vector<bool>(size / PAGE + 1)});
  }

  size_t addressOf(int buffer) const { return buffers[buffer].address; }

  /** -1 for a variable of the program itself. */
  int bufferAt(size_t address) const {
    for (size_t at = 0; at < buffers.size(); at++)
      if (memory.extractBuffer(buffers[at].address) == memory.extractBuffer(address)) return at;
    return -1;
  }

  /** Gives the number of pages that had to be asked for. */
  int fetch(int index, size_t offset, size_t bytes) {
    Buffer &buffer = buffers[index];
    int fetched = 0;
    for (size_t page = offset / PAGE; page <= (offset + bytes - 1) / PAGE; page++) {
      if (buffer.present[page]) continue;
      size_t size = std::min(PAGE, buffer.size - page * PAGE);
      Json().field("page").list({(double)index, (double)(page * PAGE), (double)size}).send();
      receive(buffer.data + page * PAGE, size);
      buffer.present[page] = true;
      fetched++;
    }
    return fetched;
  }

private:
  static constexpr size_t PAGE = 1 << 14;
  struct Buffer {
    char *data;
    size_t size, address;
    std::vector<bool> present;
  };
  oclgrind::Memory &memory;
  std::vector<Buffer> buffers;
};
