import { useSearchParams } from "react-router";

interface GridAddress {
  search: URLSearchParams;
  /** Any change but of the page goes back to the first page. */
  set: (name: string, value: string | null) => void;
  clear: () => void;
}

/** The grid's filters, order and page, which are kept in the address. */
export function useGridAddress(): GridAddress {
  const [search, setSearch] = useSearchParams();
  return {
    search,
    set(name, value) {
      const next = new URLSearchParams(search);
      next.delete("page");
      if (value) next.set(name, value);
      else next.delete(name);
      // Drawn at once, or the filter's text field would lose keys that are typed meanwhile.
      setSearch(next, { replace: true, flushSync: true });
    },
    clear: () => setSearch({}),
  };
}
