-- Which project a folder belongs to, and which projects one server covers.
--
-- The plugin looks upwards for `.devrites` itself. What other worktrees hold is asked of `devrites-lsp worktrees`, in
-- the background, and only in a repository that may have some. So elsewhere no program is started.

local root = require('devrites.root')

local M = {}

local TIMEOUT_MS = 10000

---What was last found for each folder, so that the statusline need not ask the disk on every redraw.
---@type table<string, string|false>
local project_by_folder = {}

---A project keeps its family even when its worktree is removed, since a server may have been started there.
---@type table<string, string>
local family_by_project = {}

---The latest reply about each folder.
---@type table<string, devrites.Worktrees>
local replies = {}

---For each folder that is being asked about, who waits for the reply.
---@type table<string, (fun(project: string?))[]>
local waiting = {}

---@return boolean
local function covers_worktrees()
  return vim.tbl_get(vim.lsp.config.devrites, 'init_options', 'worktrees') == true
end

---The nearest folder at or above `start` that has a `.devrites`, up to the top of its Git worktree.
---@param start string
---@return string? project
---@return boolean may_have_worktrees
local function look_upwards(start)
  local project
  for folder in vim.fs.parents(vim.fs.joinpath(root.real(start), 'file')) do
    if not project and vim.fn.isdirectory(vim.fs.joinpath(folder, root.NAME)) == 1 then
      project = folder
    end
    local git = vim.uv.fs_stat(vim.fs.joinpath(folder, '.git'))
    if git then
      return project, git.type == 'file' or vim.uv.fs_stat(vim.fs.joinpath(folder, '.git/worktrees')) ~= nil
    end
  end
  return project, false
end

---Whether a first root or a new worktree may have come since `reply` was asked for. File times can be coarse, so a
---change in the second before counts too.
---@param reply devrites.Worktrees
---@return boolean
local function is_stale(reply)
  for _, folder in ipairs(reply.watch) do
    local stat = vim.uv.fs_stat(folder)
    if stat and stat.mtime.sec >= reply.asked_at - 1 then
      return true
    end
  end
  return false
end

---Keeps what the program has printed about `folder`. After a failure nothing is kept, and the next look asks again.
---@param folder string
---@param asked_at integer
---@param result vim.SystemCompleted
local function keep_reply(folder, asked_at, result)
  local is_json, reply = pcall(vim.json.decode, result.stdout or '', { luanil = { object = true } })
  if result.code ~= 0 or not is_json or type(reply) ~= 'table' then
    return
  end
  reply.asked_at = asked_at
  replies[folder] = reply
  if reply.project then
    reply.project = root.real(reply.project)
    family_by_project[reply.project] = reply.family
  end
end

---Runs `devrites-lsp worktrees` for `folder`.
---@param folder string
---@param on_exit? fun(result: vim.SystemCompleted)
---@return vim.SystemObj? process Nil if the program is missing, which is said when a server is to be started.
local function spawn(folder, on_exit)
  -- A new file may lie in a folder that is not made yet.
  for candidate in vim.fs.parents(vim.fs.joinpath(folder, 'file')) do
    if vim.fn.isdirectory(candidate) == 1 then
      folder = candidate
      break
    end
  end
  local config = vim.lsp.config.devrites or {}
  local cmd = config.cmd
  local command = type(cmd) == 'table' and vim.list_slice(cmd) or { 'devrites-lsp' }
  vim.list_extend(command, { '-C', folder, 'worktrees' })
  local is_started, process = pcall(vim.system, command, { env = config.cmd_env, timeout = TIMEOUT_MS }, on_exit)
  return is_started and process or nil
end

---Notes the project of `folder`, from the disk and from what the program has said so far.
---@param folder string
---@return boolean is_certain False if the program is to be asked.
local function look(folder)
  local own, may_have_worktrees = look_upwards(folder)
  project_by_folder[folder] = own or false
  if not may_have_worktrees or not covers_worktrees() then
    return true
  elseif own then
    return family_by_project[own] ~= nil
  end
  local reply = replies[folder]
  project_by_folder[folder] = reply and reply.project or false
  return reply ~= nil and not is_stale(reply)
end

---Looks anew for the project of `folder`. Unless the program has to be asked, `on_found` is called at once.
---@param folder string
---@param on_found fun(project: string?)
function M.find(folder, on_found)
  if look(folder) then
    on_found(M.of(folder))
    return
  elseif waiting[folder] then
    table.insert(waiting[folder], on_found)
    return
  end
  local asked_at = os.time()
  ---@param result vim.SystemCompleted
  local function on_exit(result)
    local callbacks = waiting[folder]
    waiting[folder] = nil
    keep_reply(folder, asked_at, result)
    look(folder)
    for _, callback in ipairs(callbacks) do
      callback(M.of(folder))
    end
  end
  if spawn(folder, vim.schedule_wrap(on_exit)) then
    waiting[folder] = { on_found }
  else
    on_found(M.of(folder))
  end
end

---The same, for a caller that cannot go on without the result. No other callback runs meanwhile: one might start the
---very server that the caller is about to start.
---@param folder string
---@return string?
function M.find_now(folder)
  local asked_at = os.time()
  local process = not look(folder) and spawn(folder)
  local result = process and process:wait(TIMEOUT_MS)
  if result then
    keep_reply(folder, asked_at, result)
    look(folder)
  end
  return M.of(folder)
end

---The project of `folder` as it was last found. This never waits.
---@param folder string
---@return string?
function M.of(folder)
  if project_by_folder[folder] == nil then
    look(folder)
  end
  return project_by_folder[folder] or nil
end

---Whether one server covers both projects, by what has been found so far.
---@param a string?
---@param b string?
---@return boolean
function M.are_related(a, b)
  if not a or not b then
    return false
  end
  return a == b or (family_by_project[a] ~= nil and family_by_project[a] == family_by_project[b] and covers_worktrees())
end

return M
