import { Fragment, type ReactNode } from "react";
import { Navigate, useParams } from "react-router";
import { hasCode } from "../api/error";
import { useModel } from "../api/models";
import { itemOf, type ModelItem } from "../browse/items";
import { addressOf } from "../ui/addresses";
import { PageHeader } from "../ui/PageHeader";
import { Empty, ErrorState, Loaded } from "../ui/states";

interface ModelScreenProps {
  kind: "view" | "metric";
  children: (item: ModelItem) => ReactNode;
}

/** Finds what the address names. Something of another kind leads on to its own page. */
export function ModelScreen({ kind, children }: ModelScreenProps): ReactNode {
  const { name = "" } = useParams();
  const query = useModel(name);
  if (hasCode(query.error, "wrong_kind")) {
    return <Navigate to={addressOf({ name, kind: "delta" })} replace />;
  }
  const isAbsent = hasCode(query.error, "not_found");
  if (isAbsent || query.isLoadingError) {
    return (
      <>
        <PageHeader title={name} />
        {isAbsent ? (
          <Empty title={`There is no such ${kind}`}>
            It may be in the trash, or not shared with you.
          </Empty>
        ) : (
          <ErrorState error={query.error} onRetry={query.refetch} />
        )}
      </>
    );
  }
  return (
    <Loaded query={query}>
      {(model) =>
        model.kind === kind ? (
          <Fragment key={name}>{children(itemOf(model))}</Fragment>
        ) : (
          <Navigate to={addressOf(model)} replace />
        )
      }
    </Loaded>
  );
}
