// What the dialogs that keep a query have in common.
import { useState } from "react";
import { usePlaces } from "../../browse/PlacePicker";
import type { QueryAnswer } from "../../sql/runQuery";
import type { Statement } from "../../sql/statement";

export interface Asked {
  statement: Statement;
  answer: QueryAnswer;
}

export interface KeepingProps extends Asked {
  onClose: () => void;
}

/** Where a new thing goes: at first, the first place in which the user may create. */
export function useDestination(): [string | undefined, (place: string) => void] {
  const [chosen, choose] = useState<string>();
  const [first] = usePlaces();
  return [chosen ?? first?.value, choose];
}
