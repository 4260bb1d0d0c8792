// Calls the server. Addresses are relative, so each carries the key.
import { language, t } from "./dom.js";

export async function call(path, options = {}) {
  let response;
  try {
    response = await fetch(`api/${path}`, options);
  } catch {
    throw new Error(stopped());
  }
  if (response.ok) return response;
  if (response.status === 403) throw new Error(stopped());
  const problem = await response.json().catch(() => ({ error: response.statusText }));
  throw new Error((language === "zh" && problem.chinese) || problem.error);
}

const stopped = () =>
  t(
    "redian is not running any more. Start it again and use the address that it prints; your files and runs are kept.",
    "redian 已停止运行。请重新启动并使用它给出的新地址；已上传的文件和结果均已保存。",
  );

export const get = async (path) => (await call(path)).json();

export const post = async (path, body = {}) =>
  (
    await call(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) })
  ).json();
