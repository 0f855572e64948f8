// The named permissions that roles are made of.
#pragma once

#include <initializer_list>
#include <vector>

#include "base/fields.h"

namespace varve::access {

enum class Permission {
  kRead,
  kWrite,
  kCreate,
  kPropose,
  kApprove,
  kMaintain,
  kRemove,
  kDescribe,
  kShare,
  kRestrict,
  kAdminister,  // Counts only on the workspace.
  kOwn,         // Tells an owner from an admin: nobody grants what they do not hold.
  kConnect,
  kCurate,
};
constexpr auto Spellings(Permission) {
  return Spelled("read", "write", "create", "propose", "approve", "maintain", "remove", "describe",
                 "share", "restrict", "administer", "own", "connect", "curate");
}

class Permissions {
 public:
  constexpr Permissions() = default;
  constexpr Permissions(std::initializer_list<Permission> permissions) {
    for (const Permission permission : permissions)
      bits_ |= 1U << static_cast<unsigned>(permission);
  }
  explicit Permissions(const std::vector<Permission>& permissions) {
    for (const Permission permission : permissions) *this = *this | Permissions{permission};
  }
  static constexpr Permissions All() { return Of((1U << Spellings(Permission{}).size()) - 1); }

  constexpr bool Any() const { return bits_ != 0; }
  constexpr bool Has(Permission permission) const { return Covers({permission}); }
  constexpr bool Covers(Permissions other) const { return (other.bits_ & ~bits_) == 0; }
  constexpr Permissions operator|(Permissions other) const { return Of(bits_ | other.bits_); }
  constexpr Permissions operator&(Permissions other) const { return Of(bits_ & other.bits_); }
  constexpr Permissions operator-(Permissions other) const { return Of(bits_ & ~other.bits_); }

  std::vector<Permission> List() const {
    std::vector<Permission> list;
    for (size_t i = 0; i < Spellings(Permission{}).size(); ++i) {
      if (Has(static_cast<Permission>(i))) list.push_back(static_cast<Permission>(i));
    }
    return list;
  }

 private:
  static constexpr Permissions Of(unsigned bits) {
    Permissions permissions;
    permissions.bits_ = bits;
    return permissions;
  }

  unsigned bits_ = 0;
};

}  // namespace varve::access
