// The operations on the glossary, on what has which tag, and on the policies that name one.
#include <fmt/format.h>

#include "access/tag_policies.h"
#include "access/users.h"
#include "lake/tags/glossary.h"
#include "lake/tags/tagging.h"
#include "operations/define.h"

namespace varve::operations {
namespace {

using catalog::Verdict;

struct Glossary {
  std::vector<lake::Term> tags;

  void Fields(this auto& self, auto&& field) { field(self.tags, {"tags", "By tag."}); }
};

Glossary List(const Context& context, const Nothing&) {
  return {lake::Glossary(context.catalog())};
}

constexpr FieldInfo kTagField = {"tag", "The tag.", kPositional | kNeeded};

struct DefineRequest {
  std::string tag;
  std::string description;

  void Fields(this auto& self, auto&& field) {
    field(self.tag, kTagField);
    field(self.description, {"description", "What it means.", 0, "TEXT"});
  }
};

lake::Term DefineTag(const Context& context, const DefineRequest& request) {
  return lake::DefineTerm(context.catalog(), request.tag, request.description);
}

struct TermRequest {
  std::string tag;

  void Fields(this auto& self, auto&& field) { field(self.tag, kTagField); }
};

Removed Delete(const Context& context, const TermRequest& request) {
  const lake::Term term = lake::RequireTerm(context.catalog(), request.tag);
  lake::RemoveTerm(context.catalog(), term);
  return {term.tag};
}

template <Verdict kVerdict>
lake::Tagged Decide(const Context& context, const lake::TagRequest& request) {
  return lake::Decide(context.session, request, kVerdict);
}

lake::TaggedListing Suggest(const Context& context, const NameRequest& request) {
  lake::SuggestForDataset(context.session, EntryNamed(context, request.name));
  return lake::ListTagged(context.session, {.name = request.name, .verdict = Verdict::kSuggested});
}

struct StatedMask {
  std::string tag;
  access::Holder holder;
  engine::Mask mask = engine::Mask::kNull;

  void Fields(this auto& self, auto&& field) {
    field(self.tag, kTagField);
    self.holder.Fields(field);
    field(self.mask, {"mask", "How they see its fields; by default as null."});
  }
};

struct Masks {
  std::vector<StatedMask> masks;

  void Fields(this auto& self, auto&& field) { field(self.masks, {"masks", "By tag."}); }
};

Masks ListMasks(const Context& context, const Nothing&) {
  Masks list;
  for (const access::TagPolicy& policy : access::TagPolicies(context.catalog())) {
    list.masks.push_back(
        {policy.tag, access::HolderOf(context.catalog(), policy.holder_id), policy.mask});
  }
  return list;
}

Masks Mask(const Context& context, const StatedMask& request) {
  access::SetTagPolicy(context.catalog(), {lake::RequireTerm(context.catalog(), request.tag).tag,
                                           IdOf(context.catalog(), request.holder), request.mask});
  return ListMasks(context, {});
}

struct UnmaskRequest {
  std::string tag;
  access::Holder holder;

  void Fields(this auto& self, auto&& field) {
    field(self.tag, kTagField);
    self.holder.Fields(field);
  }
};

Masks Unmask(const Context& context, const UnmaskRequest& request) {
  const std::string tag = lake::RequireTerm(context.catalog(), request.tag).tag;
  if (!access::RemoveTagPolicy(context.catalog(), tag, IdOf(context.catalog(), request.holder))) {
    throw Refusal("not_found", fmt::format("They have no policy of their own on the tag {}.", tag),
                  "`varve tags masks` shows who has.");
  }
  return ListMasks(context, {});
}

}  // namespace

std::vector<Operation> TagOperations() {
  constexpr Needs kEditor = {Target::kWorkspace, Permission::kCurate};
  constexpr Needs kCurator = {Target::kDataset, Permission::kCurate};
  constexpr Needs kAdmin = {Target::kWorkspace, Permission::kAdminister};
  return {
      Define({"tags.list", "tags list", "GET /tags", "List the glossary of tags.", {Target::kSelf}},
             List),
      Define({"tags.define", "tags define", "PUT /tags/{tag}",
              "Add a tag to the glossary, or describe one.", kEditor},
             DefineTag),
      Define({"tags.delete", "tags delete", "DELETE /tags/{tag}",
              "Remove a tag from the glossary, and from every resource and field.", kEditor},
             Delete),
      Define({"tagged.list",
              "tags find",
              "GET /tagged",
              "List the resources and fields that have tags, or suggested ones.",
              {Target::kDataset},
              kForAnyKind | kAsAnother},
             InSession<lake::ListTagged, lake::TaggedRequest>),
      Define({"tagged.add", "tags add", "POST /tagged/{name}/accept",
              "Tag a resource or a field, or accept a suggestion.", kCurator, kForAnyKind},
             Decide<Verdict::kAccepted>),
      Define({"tagged.reject", "tags reject", "POST /tagged/{name}/reject",
              "Take a tag off, or reject a suggestion. It is not suggested again.", kCurator,
              kForAnyKind},
             Decide<Verdict::kRejected>),
      Define({"tagged.suggest", "tags suggest", "POST /tagged/{name}/suggestions",
              "Suggest tags for a dataset's columns.", kCurator},
             Suggest),
      Define({"tag_masks.list", "tags masks", "GET /tag-masks",
              "List the policies that name a tag.", kAdmin},
             ListMasks),
      Define({"tag_masks.set", "tags mask", "PUT /tag-masks/{tag}",
              "Mask every field that has a tag, for a user or a group.", kAdmin},
             Mask),
      Define({"tag_masks.delete", "tags unmask", "DELETE /tag-masks/{tag}", "Lift such a policy.",
              kAdmin},
             Unmask),
  };
}

}  // namespace varve::operations
