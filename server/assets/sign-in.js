// It stands in for whichever page was asked for, and goes on to that page.

const isOwnPage = !location.pathname.startsWith("/sign-in") && !new URLSearchParams(location.search).has("token");
if (!isOwnPage) history.replaceState(null, "", "/");

const school = document.getElementById("school");
if (school) school.search = new URLSearchParams({ then: location.pathname + location.search + location.hash });

document.querySelector("form").onsubmit = async (event) => {
  event.preventDefault();
  const token = event.target.elements.token.value.trim().split("token=").at(-1);
  const given = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ token }) };
  const answer = await fetch("/api/session", given).catch(() => null);
  if (answer?.ok) return location.reload();
  const isRefused = [401, 422].includes(answer?.status);
  document.querySelector(".outcome").textContent = isRefused ? "That link or token does not work. It may have been revoked or replaced." : "The server cannot be reached. Try again.";
};
