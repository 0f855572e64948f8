// Someone who calls the API, to set the scene for a journey or to check what it did.
import type { Page } from "@playwright/test";

export const PASSWORD = "a password for tests";

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- A test reads what it expects.
type Json = any;
type Fields = Record<string, unknown>;

export class Person {
  private cookie = "";
  private csrfToken = "";
  private readonly url: string;

  private constructor(url: string) {
    this.url = url;
  }

  /** Follows a set-up or invitation link. */
  static async accept(link: string, name: string): Promise<Person> {
    const { origin, hash } = new URL(link);
    const person = new Person(origin);
    const me = await person.call(`POST /invitations/${hash.slice(1)}`, {
      name,
      password: PASSWORD,
    });
    person.csrfToken = me.csrf_token;
    return person;
  }

  /** `call("POST /collections", { name })`. Waits for a job, and throws on a refusal. */
  async call(route: string, body?: Fields | string | Buffer): Promise<Json> {
    const [method, path] = route.split(" ");
    const isFile = typeof body === "string" || Buffer.isBuffer(body);
    const response = await fetch(`${this.url}/api/v1${path}`, {
      method,
      headers: {
        Cookie: this.cookie,
        "X-CSRF-Token": this.csrfToken,
        "Content-Type": isFile ? "application/octet-stream" : "application/json",
      },
      body: isFile ? body : JSON.stringify(body),
    });
    this.cookie = response.headers.get("Set-Cookie")?.split(";")[0] ?? this.cookie;
    const answer = await response.json();
    if (!response.ok) throw new Error(`${route}: ${JSON.stringify(answer)}`);
    return response.status === 202 ? this.finished(answer) : answer;
  }

  /** Loads a file's content. `options` are the load's, such as `{ key: "id" }`. */
  load(
    name: string,
    content: string | Buffer,
    options: Record<string, string> = {},
  ): Promise<Json> {
    const query = new URLSearchParams({ file_name: `${name}.csv`, ...options });
    return this.call(`POST /datasets/${name}/push?${query}`, content);
  }

  async rows(sql: string): Promise<unknown[][]> {
    return (await this.call("POST /query", { sql })).rows;
  }

  /** With `role` on the workspace, or as `grant` says: `{ dataset }` or `{ collection }`. */
  async addUser(name: string, role?: string, grant: Fields = {}): Promise<Person> {
    const { invitation } = await this.call("POST /users", { name });
    if (role) await this.call("PUT /grants", { user: name, role, ...grant });
    return Person.accept(invitation.link, name);
  }

  /** Gives the browser this person's session, and opens `address` in it. */
  async open(page: Page, address: string): Promise<void> {
    const [name, value] = this.cookie.split("=");
    await page.context().addCookies([{ name, value, url: this.url, httpOnly: true }]);
    await page.goto(this.url + address);
  }

  /** A done job's answer, or the job itself if it waits for an approval. */
  private async finished(job: Json): Promise<Json> {
    while (job.state === "queued" || job.state === "running") {
      job = await this.call(`GET /jobs/${job.id}?wait=10`);
    }
    if (job.error) throw new Error(`${job.operation}: ${JSON.stringify(job.error)}`);
    return job.answer ?? job;
  }
}
