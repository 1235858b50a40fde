-- `:DevritesQuestions` and `:DevritesChangeAnswer`: lists that cover every worktree.

local client = require('devrites.client')
local display = require('devrites.display')
local menus = require('devrites.menus')
local root = require('devrites.root')
local status = require('devrites.status')

local M = {}

local STARTUP_TIMEOUT_MS = 10000

---@param cause string
local function fail(cause)
  display.tell({ cause }, vim.log.levels.WARN)
end

---The workspaces of the current worktree first, and then those that have waited longest.
---@param workspaces devrites.Workspace[]
---@return devrites.Workspace[]
local function in_order(workspaces)
  local here = client.current_project()
  local sorted = vim.list_slice(workspaces)
  table.sort(sorted, function(a, b)
    if (a.project == here) ~= (b.project == here) then
      return a.project == here
    elseif a.waiting_since ~= b.waiting_since then
      return not b.waiting_since or (a.waiting_since ~= nil and a.waiting_since < b.waiting_since)
    elseif a.active ~= b.active then
      return a.active
    end
    return a.uri < b.uri
  end)
  return sorted
end

---@param server vim.lsp.Client
---@param current devrites.Status
---@return devrites.Choice[]
local function inbox(server, current)
  ---@type table<devrites.State|'lost', devrites.Choice[]>
  local rows = { lost = {}, waiting = {}, stuck = {}, stopped = {}, open = {} }
  local prefixes = status.prefixes(current)
  for _, workspace in ipairs(in_order(current.workspaces)) do
    local name = prefixes[workspace.project] .. workspace.slug
    for _, lost in ipairs(workspace.lost_answers) do
      table.insert(rows.lost, menus.restoring(server, workspace, lost, ('[lost] %s '):format(name)))
    end
    if workspace.state == 'stuck' or workspace.state == 'stopped' then
      local verdict = workspace.verdict and (' (verdict %s)'):format(workspace.verdict) or ''
      table.insert(rows[workspace.state], {
        label = ('[%s] %s%s: %s'):format(workspace.state, name, verdict, workspace.state_reason or ''),
        act = function()
          menus.for_workspace(server, workspace)
        end,
      })
    end
    for _, question in ipairs(workspace.open_questions) do
      if question.paused or not workspace.finished then
        local kind = question.paused and 'waiting' or question.gate or 'open'
        table.insert(question.paused and rows.waiting or rows.open, {
          label = ('[%s] %s %s: %s'):format(kind, name, question.id, question.question or ''),
          act = function()
            menus.for_question(server, workspace, question)
          end,
        })
      end
    end
  end
  for _, unreadable in ipairs(current.unreadable_roots) do
    local folder = vim.fn.fnamemodify(vim.uri_to_fname(unreadable.root), ':~')
    table.insert(rows.stuck, {
      label = ('[stuck] %s: %s'):format(folder, unreadable.reason),
      act = function()
        fail(('%s: %s'):format(folder, unreadable.reason))
      end,
    })
  end
  return vim.iter({ rows.lost, rows.waiting, rows.stuck, rows.stopped, rows.open }):flatten():totable()
end

---The server of the current project, started if need be. Without one, the user is told why.
---@return vim.lsp.Client?
local function running_server()
  if not vim.lsp.is_enabled(client.NAME) then
    fail("not enabled; call vim.lsp.enable('devrites')")
    return nil
  end
  local starting = client.start()
  if not client.current() and not client.current_project() then
    fail('there is no .devrites folder at or above this file or the working directory')
    return nil
  end
  if starting then
    vim.wait(STARTUP_TIMEOUT_MS, function()
      return starting.initialized or starting:is_stopped()
    end)
  end
  local server = client.current()
  if not server then
    fail('the server is not running; see :checkhealth devrites')
  end
  return server
end

---Lists all that needs a person.
function M.open()
  local server = running_server()
  if not server then
    return
  end
  status.request(server, vim.empty_dict(), function(current)
    local choices = inbox(server, current)
    if #choices == 0 then
      display.inform('there is no open question')
    else
      display.choose('What needs you:', choices)
    end
  end, fail)
end

---Lists the latest answers, to change one.
function M.change_answer()
  local server = running_server()
  if not server then
    return
  end
  ---@param current devrites.Status
  ---@param answers devrites.Answer[]
  local function choose(current, answers)
    local prefixes, choices = status.prefixes(current), {}
    for _, answer in ipairs(answers) do
      local name = (prefixes[root.project_of(answer.uri)] or '') .. answer.slug
      local text = answer.status == 'dropped' and 'dropped' or answer.answer or ''
      table.insert(choices, {
        label = ('%s %s: %s → %s'):format(name, answer.id, answer.question or '', display.fit(text, 60)),
        act = function()
          menus.for_answer(server, answer)
        end,
      })
    end
    if #choices == 0 then
      display.inform('there is no answer to change')
    else
      display.choose('Change the answer to:', choices)
    end
  end
  status.request(server, vim.empty_dict(), function(current)
    client.request(server, 'devrites/answers', vim.empty_dict(), function(reply)
      choose(current, reply.answers)
    end, fail)
  end, fail)
end

return M
