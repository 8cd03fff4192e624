// An OpenID provider: node provider.mjs MODULE PORT REDIRECT. Any login is an account, `ID:ADDRESS`.

const [module, port, redirect] = process.argv.slice(2);
const { default: Provider } = await import(module);

const provider = new Provider(`http://localhost:${port}`, {
  clients: [{ client_id: "echoline", client_secret: "a-secret-for-tests", redirect_uris: [redirect] }],
  claims: { email: ["email", "email_verified"] },
  pkce: { required: () => true },
  findAccount: (_, login) => ({
    accountId: login,
    claims: () => ({ sub: login, email: login.split(":")[1], email_verified: !login.startsWith("unverified") }),
  }),
});
// Its login page would fetch a font from elsewhere.
provider.use(async (context, next) => {
  await next();
  if (typeof context.body === "string") context.body = context.body.replace(/@import url\(.*?\);/g, "");
});
provider.listen(Number(port), "127.0.0.1");
