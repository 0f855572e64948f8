import { expect, expectAccessible, PASSWORD, test } from "./support/index.ts";

test("the first run sets up the owner, who changes password and theme", async ({
  page,
  server,
}) => {
  await page.goto(server.setupLink);
  await page.getByLabel("User name").fill("owner");
  await page.getByLabel("New password").fill(PASSWORD);
  await page.getByLabel("Type it again").fill("something else");
  await expect(page.getByText("The two differ.")).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel("Type it again").fill(PASSWORD);
  await page.keyboard.press("Enter");

  const account = page.getByRole("button", { name: "Account: owner" });
  await account.click();
  await page.getByRole("menuitem", { name: "Dark" }).click();
  await expect(page.locator("html")).toHaveAttribute("data-mantine-color-scheme", "dark");
  await account.click();
  await page.getByRole("menuitem", { name: "Change password" }).click();
  await page.getByLabel("Current password").fill(PASSWORD);
  await page.getByLabel("New password").fill("another long password");
  await page.getByLabel("Type it again").fill("another long password");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Your password is changed")).toBeVisible();
  await account.click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page).toHaveURL("/sign-in");

  await page.goto("/?q=orders");
  await page.getByLabel("User name").fill("owner");
  await page.getByLabel("Password", { exact: true }).fill(PASSWORD);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("do not match");
  await expect(page.getByText("OpenID Connect")).toBeHidden();
  await expectAccessible(page);
  await page.getByLabel("Password", { exact: true }).fill("another long password");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL("/?q=orders");

  await page.goto(server.setupLink);
  await expect(page.getByRole("alert")).toContainText("unknown, used or expired");
});

test("an invited user joins, and is sent to sign in once disabled", async ({ page, owner }) => {
  const { invitation } = await owner.call("POST /users", { name: "analyst" });
  await page.goto(invitation.link);
  await expect(page.getByLabel("User name")).toHaveValue("analyst");
  await page.getByLabel("New password").fill(PASSWORD);
  await page.getByLabel("Type it again").fill(PASSWORD);
  await page.getByRole("button", { name: "Join" }).click();
  await expect(page.getByText("Nothing is shared with you here yet")).toBeVisible();

  await owner.call("PATCH /users/analyst", { disabled: true });
  await page.getByRole("link", { name: "Exports" }).click();
  await expect(page).toHaveURL("/sign-in?next=%2Fexports");
});

test.describe("with an identity provider", () => {
  // The test never follows the link, so the provider is never called.
  test.use({
    serveFlags: [
      ["--oidc-issuer", "https://id.invalid", "--oidc-client-id", "varve"],
      { scope: "test" },
    ],
  });

  test("sign-in offers it", async ({ page }) => {
    await page.goto("/sign-in");
    const offer = page.getByRole("link", { name: "Sign in with OpenID Connect" });
    await expect(offer).toHaveAttribute("href", "/auth/oidc/start");
  });
});
