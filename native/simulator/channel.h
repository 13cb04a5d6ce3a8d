// Requests come on the standard input, as 64-bit numbers and counted bytes. Answers are lines of JSON on descriptor 3,
// since a kernel may print.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <vector>

inline void receive(void *target, size_t bytes) {
  if (fread(target, 1, bytes, stdin) != bytes) _Exit(0);
}

inline uint64_t receiveNumber() {
  uint64_t number;
  receive(&number, sizeof number);
  return number;
}

inline std::string receiveBytes() {
  std::string bytes(receiveNumber(), '\0');
  receive(bytes.data(), bytes.size());
  return bytes;
}

/** One object, which is written from its start to its end. */
class Json {
public:
  Json() { out.precision(15), open('{'); }
  Json &open(char bracket) { return begin(true) << bracket, *this; }
  Json &close(char bracket) { return fresh = false, out << bracket, *this; }
  Json &field(const char *name) { return begin(true) << '"' << name << "\":", *this; }
  Json &field(const char *name, double number) { return field(name).value(number); }
  Json &field(const char *name, const std::string &text) { return field(name).value(text); }
  Json &value(double number) { return begin(false) << number, *this; }

  Json &value(const std::string &text) {
    begin(false) << '"';
    for (unsigned char each : text) {
      char escaped[8] = {(char)each};
      if (each < ' ' || each == '"' || each == '\\') snprintf(escaped, sizeof escaped, "\\u%04x", each);
      out << escaped;
    }
    return out << '"', *this;
  }

  Json &list(const std::vector<double> &numbers) {
    open('[');
    for (double number : numbers) value(number);
    return close(']');
  }

  void send() { dprintf(3, "%s}\n", out.str().c_str()); }

private:
  std::ostringstream out;
  /** Whether the next thing needs no comma before it. */
  bool fresh = true;

  std::ostream &begin(bool opens) {
    if (!fresh) out << ',';
    fresh = opens;
    return out;
  }
};

[[noreturn]] inline void stop(const std::string &why) {
  Json().field("error", why).send();
  _Exit(0);
}
