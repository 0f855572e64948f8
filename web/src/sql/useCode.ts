import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { answer, api } from "../api/client";
import { refuse } from "../api/error";

export function useCode(name: string): UseQueryResult<{ text: string }> {
  return useQuery({
    queryKey: ["sql code", name],
    queryFn: async () => {
      const path = { name };
      const [file] = (await answer(api.GET("/datasets/{name}/objects", { params: { path } })))
        .objects;
      if (!file?.path.endsWith(".sql")) {
        throw refuse("not_found", `${name} holds no SQL.`, "Open a .sql asset.");
      }
      const params = { path, query: { path: file.path } };
      const content = api.GET("/datasets/{name}/objects/content", { params, parseAs: "text" });
      return { text: await answer(content) };
    },
  });
}
