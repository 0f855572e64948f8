import { Anchor, Button, Group, NavLink, Stack, Text, TextInput, Title } from "@mantine/core";
import { IconSearch, IconSearchOff } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { Link, useSearchParams } from "react-router";
import { ResourceTable } from "../catalog/resources/ResourceTable";
import { ExportFindings } from "../lists/ExportFindings";
import { Section } from "../lists/Section";
import { addressOf } from "../ui/addresses";
import { Tags } from "../ui/badges";
import { counted, formatCount, sentenceCase } from "../ui/format";
import { kindLabel } from "../ui/kinds";
import { PageHeader } from "../ui/PageHeader";
import { Empty, Loaded } from "../ui/states";
import { useTypedParameter } from "../ui/useTypedParameter";
import { HitSummary } from "./HitSummary";
import classes from "./search.module.css";
import { type Found, SEARCHED, useSearch } from "./useSearch";

const MOST_HITS = 200;
const MOST_CHOICES = 12;
const FACETS = ["kind", "tag", "collection"] as const;

/** Its choice is in the address. Choosing it again takes it back. */
function Facet({ name, found }: { name: (typeof FACETS)[number]; found: Found }): ReactNode {
  const [search, setSearch] = useSearchParams();
  const chosen = search.get(name);
  const choices = Object.entries({ ...(chosen && { [chosen]: 0 }), ...found[`${name}s`] })
    .filter(([value]) => value !== "")
    .sort(
      ([one, few], [other, many]) =>
        Number(other === chosen) - Number(one === chosen) || many - few,
    )
    .slice(0, MOST_CHOICES);
  if (choices.length === 0) return null;

  function toggle(value: string): void {
    const next = new URLSearchParams(search);
    if (value === chosen) next.delete(name);
    else next.set(name, value);
    setSearch(next);
  }
  return (
    <div role="group" aria-label={sentenceCase(name)}>
      <Title order={2} fz="xs" c="dimmed" px={8} mb={4}>
        {sentenceCase(name)}
      </Title>
      {choices.map(([value, count]) => (
        <NavLink
          key={value}
          component="button"
          className={classes.choice}
          noWrap
          label={name === "kind" ? kindLabel(value) : value}
          rightSection={formatCount(count)}
          active={value === chosen}
          aria-pressed={value === chosen}
          onClick={() => toggle(value)}
        />
      ))}
    </div>
  );
}

function Hits({ found }: { found: Found }): ReactNode {
  return (
    <div>
      <Text size="sm" c="dimmed" role="status" mb={4}>
        {counted(found.matches, "result")}
        {found.more && ", the likeliest of more. Add a word to narrow them."}
      </Text>
      <ol aria-label="Results" className={classes.hits}>
        {found.hits.map((hit) => (
          <li key={hit.name}>
            <HitSummary
              hit={hit}
              title={
                <Anchor component={Link} to={addressOf(hit)} inherit>
                  {hit.alias || hit.name}
                </Anchor>
              }
            >
              <Text size="sm" lineClamp={2} my={2}>
                {hit.description}
              </Text>
              <Tags tags={hit.tags} />
            </HitSummary>
          </li>
        ))}
      </ol>
    </div>
  );
}

function Resources({ found, text }: { found: Found; text: string }): ReactNode {
  if (!found.resources) return null;
  const all = (
    <Anchor
      component={Link}
      to={`/catalog/resources?${new URLSearchParams({ q: text })}`}
      size="sm"
    >
      Find all, with filters
    </Anchor>
  );
  return (
    <Section title="In the catalog" action={all}>
      <ResourceTable label="Resources" resources={found.resources} />
    </Section>
  );
}

export function SearchPage(): ReactNode {
  const [search, setSearch] = useSearchParams();
  const [text, setText] = useTypedParameter("q");
  const [kind, tag, collection] = FACETS.map((name) => search.get(name) ?? undefined);
  const { query } = useSearch(text, { kind, tag, collection, limit: MOST_HITS });
  const isNarrowed = FACETS.some((name) => search.has(name));
  return (
    <>
      <PageHeader title="Search">
        <ExportFindings
          listing="search.run"
          request={{ words: text.split(/\s+/).filter(Boolean), kind, tag, collection }}
          found={(text.trim() && query.data?.hits) || []}
        />
      </PageHeader>
      <Group maw={960} mb="md" gap="xs">
        <TextInput
          type="search"
          aria-label="Search for"
          placeholder={SEARCHED}
          leftSection={<IconSearch size={16} aria-hidden />}
          flex={1}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        {isNarrowed && (
          <Button variant="default" onClick={() => setSearch({ q: text })}>
            Clear filters
          </Button>
        )}
      </Group>
      {text.trim() === "" ? (
        <Empty icon={IconSearch} title="Find anything that you may see">
          Datasets, views, metrics, entities, links and all that is in the catalog. The start of a
          word will do, and a typo is forgiven.
        </Empty>
      ) : (
        <Loaded query={query}>
          {(found) =>
            found.matches === 0 && !found.resources ? (
              <Empty icon={IconSearchOff} title="Nothing that you can see matches">
                {isNarrowed ? "Clear the filters, or try other words." : "Try fewer words."}
              </Empty>
            ) : (
              <div className={classes.results}>
                <Stack>
                  {FACETS.map((name) => (
                    <Facet key={name} name={name} found={found} />
                  ))}
                </Stack>
                <Stack gap="xl" miw={0}>
                  {found.matches > 0 && <Hits found={found} />}
                  <Resources found={found} text={text} />
                </Stack>
              </div>
            )
          }
        </Loaded>
      )}
    </>
  );
}
