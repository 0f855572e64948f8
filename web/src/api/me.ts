import { createContext, use } from "react";
import type { Me } from "./types";

export const MeContext = createContext<Me | null>(null);

/** The signed-in user, for any screen inside the frame. */
export function useMe(): Me {
  const me = use(MeContext);
  if (!me) throw new Error("useMe is for screens inside the frame.");
  return me;
}
