#include "resctrl/accounts.h"

#include <algorithm>
#include <unordered_map>

namespace pmu::resctrl {

void Accounts::add(const Owners& owners, CgroupId workload, const Cells& growth) {
  for (CgroupId id = workload; id != 0; id = owners.at(id).parent) {
    Account& account = accounts_[owners.at(id).path];
    account.identity = owners.at(id).identity;
    account.totals.resize(std::max(account.totals.size(), growth.size()));
    for (std::size_t cell = 0; cell < growth.size(); ++cell) {
      if (const auto& grown = growth[cell]) {
        account.totals[cell] = account.totals[cell].value_or(0) + *grown;
      }
    }
  }
}

void Accounts::keep_for(const Owners& owners, const CgroupSettings& settings, Instant now) {
  std::unordered_map<std::string_view, bool> is_workload;
  for (const auto& [id, owner] : owners) is_workload[owner.path] = owner.is_workload;
  std::size_t lingering = 0;
  for (auto next = accounts_.begin(); next != accounts_.end();) {
    auto& [path, account] = *next;
    bool stays = false;
    if (const auto owner = is_workload.find(path); owner != is_workload.end()) {
      account.ended.reset();
      stays = owner->second;
    } else {
      const Instant ended = account.ended.emplace(account.ended.value_or(now));
      stays = now - ended < settings.linger && ++lingering <= settings.max;
    }
    next = stays ? std::next(next) : accounts_.erase(next);
  }
}

}  // namespace pmu::resctrl
