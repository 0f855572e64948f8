import type { Refusal } from "./types";

/** The server's refusal, as every call throws it. */
export class ApiError extends Error {
  /** `status` is 0 for a job's refusal, and when no answer came. */
  constructor(
    readonly refusal: Refusal,
    readonly status = 0,
  ) {
    super(refusal.message);
  }

  get code(): string {
    return this.refusal.code;
  }
}

/** A refusal that the app makes by itself. */
export function refuse(code: string, message: string, hint: string, status = 0): ApiError {
  return new ApiError({ code, message, hint, problems: [] }, status);
}

export function unreachable(): ApiError {
  return refuse(
    "unreachable",
    "The server did not answer.",
    "Check the connection, and try again.",
  );
}

/** From the body of a failed response, which a proxy may have written. */
export function errorFrom(status: number, body: string): ApiError {
  try {
    const { error } = JSON.parse(body) as { error?: Refusal };
    if (error?.message) return new ApiError(error, status);
  } catch {
    // Not JSON, so not varve's own answer.
  }
  return refuse("bad_answer", `The server answered with status ${status}.`, "Try again.", status);
}

/** Whatever was thrown, in the shape that the app shows. */
export function refusalOf(error: unknown): Refusal {
  if (error instanceof ApiError) return error.refusal;
  return refuse("app", error instanceof Error ? error.message : String(error), "").refusal;
}

export function hasCode(error: unknown, code: string): boolean {
  return error instanceof ApiError && error.code === code;
}
