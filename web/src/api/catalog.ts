// Sources, virtual folders, linked datasets and data objects: what names data that stays in place.
import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { allPages, answer, api } from "./client";
import type { Schemas } from "./types";

export type Heading = Schemas["LinkedListAnswer"]["linked"][number];
export type Source = Schemas["SourcesShowAnswer"];
export type Stage = Source["stages"][number];
export type Folder = Schemas["VirtualFoldersListAnswer"]["folders"][number];
export type Linked = Schemas["LinkedShowAnswer"];
export type DataObject = Schemas["DataObjectsShowAnswer"];
export type Resource = Schemas["ResourcesListAnswer"]["resources"][number];
export type ResourceDetails = Schemas["ResourcesShowAnswer"];
export type Field = ResourceDetails["schema"][number];

/** A named thing, and a path in it that may be empty. */
export interface Place {
  name: string;
  path: string;
}

/** As SQL and requests name it. */
export const textOf = ({ name, path }: Place): string => (path ? `${name}/${path}` : name);

export function placeOf(text: string): Place {
  const [name = "", ...steps] = text.split("/");
  return { name, path: steps.join("/") };
}

/** Each source is among them, as its own root folder. */
function fetchFolders(trash = false): Promise<Folder[]> {
  return allPages(
    (paging) => api.GET("/virtual-folders", { params: { query: { trash, ...paging } } }),
    (page) => page.folders,
  );
}

/** Those of all four kinds that the user may see. */
export async function fetchCataloged(trash = false): Promise<Heading[]> {
  const lists = await Promise.all([
    fetchFolders(trash),
    allPages(
      (paging) => api.GET("/linked-datasets", { params: { query: { trash, ...paging } } }),
      (page) => page.linked,
    ),
    allPages(
      (paging) => api.GET("/data-objects", { params: { query: { trash, ...paging } } }),
      (page) => page.data_objects,
    ),
  ]);
  return lists.flat();
}

export function useCataloged(): UseQueryResult<Heading[]> {
  return useQuery({ queryKey: ["cataloged"], queryFn: () => fetchCataloged() });
}

export function useFolders(): UseQueryResult<Folder[]> {
  return useQuery({ queryKey: ["virtual folders"], queryFn: () => fetchFolders() });
}

export function fetchResource({ name, path }: Place): Promise<ResourceDetails> {
  const params = { path: { name }, query: { path } };
  return answer(api.GET("/resources/{name}/details", { params }));
}

export function useResource({ name, path }: Place): UseQueryResult<ResourceDetails> {
  return useQuery({
    queryKey: ["resource", name, path],
    queryFn: () => fetchResource({ name, path }),
  });
}
