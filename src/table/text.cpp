#include "table/text.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "core/fail.h"

namespace rbfnet {
// NUL less one has its top bit set too.
bool IsAscii(std::string_view text) {
  unsigned char bits = 0;
  for (const unsigned char c : text) bits |= c | static_cast<unsigned char>(c - 1);
  return bits < 0x80;
}

std::string_view Trim(std::string_view text) {
  for (std::size_t size = 0; size != text.size();) {
    size = text.size();
    for (const std::string_view space : {" ", "\t", "\u00A0"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string Lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  if (IsAscii(text)) return lower;
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> folded(
      utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(lower.c_str())), std::free);
  return folded ? reinterpret_cast<const char*>(folded.get()) : lower;
}

std::string NameKey(std::string_view name) {
  std::string key = Lower(Trim(name));
  std::erase_if(key, [](char c) { return c == ' ' || c == '_' || c == '\n' || c == '\r'; });
  return key;
}

std::string ClaimName(const std::string& name, std::set<std::string>& taken) {
  std::string claimed = name;
  for (int n = 1; !taken.insert(claimed).second; ++n) claimed = Format("{}.{}", name, n);
  return claimed;
}

std::string Printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(result, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return result;
}

std::string Quoted(std::string_view text) {
  std::size_t size = std::min<std::size_t>(text.size(), 60);
  while (size < text.size() && (static_cast<unsigned char>(text[size]) & 0xC0U) == 0x80) ++size;
  return Format("'{}{}'", Printable(text.substr(0, size)), size < text.size() ? "..." : "");
}

std::string QuotedList(std::span<const std::string> texts) {
  constexpr std::size_t kShown = 12;
  std::string list;
  for (const std::string& text : texts.first(std::min(kShown, texts.size()))) {
    list += (list.empty() ? "" : ", ") + Quoted(text);
  }
  return texts.size() > kShown ? Format("{} and {} more", list, texts.size() - kShown) : list;
}

}  // namespace rbfnet
