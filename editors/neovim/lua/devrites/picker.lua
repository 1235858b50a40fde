-- `:DevritesQuestions` and `:DevritesChangeAnswer`: lists that cover every worktree.

local answering = require('devrites.answering')
local client = require('devrites.client')
local display = require('devrites.display')
local menus = require('devrites.menus')
local status = require('devrites.status')
local watchdog = require('devrites.watchdog')

local M = {}

local STARTUP_TIMEOUT_MS = 10000

---@param cause string
local function fail(cause)
  display.tell({ cause }, vim.log.levels.WARN)
end

---The mark that a row starts with.
---@param item devrites.Item
---@return string
local function mark_of(item)
  return item.question and item.question.earlier_answer and 'lost' or item.label
end

---A question comes first in its row, and then its gate, its workspace, its age and its id.
---@param item devrites.Item
---@return string
local function label_of(item)
  local question, age = item.question, display.ago(item.since)
  if not question then
    return ('[%s] %s: %s%s'):format(mark_of(item), item.name, item.detail, age and (' (%s)'):format(age) or '')
  end
  local facts = { question.gate }
  facts[#facts + 1] = item.name
  facts[#facts + 1] = age
  facts[#facts + 1] = question.id ~= '' and question.id or nil
  local wording = question.question or question.id
  local label = ('[%s] %s (%s)'):format(mark_of(item), wording, table.concat(facts, ', '))
  if question.earlier_answer then
    return label .. ' → ' .. answering.again_label(question.earlier_answer, question.earlier_status)
  elseif item.detail ~= wording then
    return ('%s: %s'):format(label, item.detail)
  end
  return label
end

---The server of the current project, started if need be. Without one, the user is told why.
---@return vim.lsp.Client?
function M.running_server()
  if not vim.lsp.is_enabled(client.NAME) then
    fail("not enabled; call vim.lsp.enable('devrites')")
    return nil
  end
  local project = client.find_current_project()
  local server = client.current()
  if not server and not client.is_installed() then
    fail(('cannot find %s; see :checkhealth devrites'):format(client.program()))
    return nil
  elseif not server and not project then
    fail('there is no .devrites folder at or above this file or the working directory')
    return nil
  end
  server = server or (project and client.start_for(project))
  if server and not server.initialized then
    vim.wait(STARTUP_TIMEOUT_MS, function()
      return server.initialized or server:is_stopped() or watchdog.is_silent(server)
    end)
  end
  if not server or server:is_stopped() then
    if server then
      watchdog.mark_reported(server)
    end
    fail('the server is not running; see :checkhealth devrites')
    return nil
  elseif not server.initialized then
    watchdog.warn(server)
    return nil
  end
  return server
end

---Lists all that needs a person, and then the work that is running.
function M.open()
  local server = M.running_server()
  if not server then
    return
  end
  status.request(server, function(current)
    local choices = {}
    for _, item in ipairs(current.items) do
      local function act()
        menus.for_item(server, current, item)
      end
      table.insert(choices, { label = label_of(item), act = act })
    end
    for _, workspace in ipairs(status.running(current)) do
      local function act()
        menus.for_running(server, workspace)
      end
      local label = ('[running] %s: %s'):format(workspace.name, display.progress(workspace))
      table.insert(choices, { label = label, act = act })
    end
    if #choices == 0 then
      local has_review = (current.unreviewed or 0) > 0
      display.inform(
        'no agent needs you',
        has_review and ('; %d to review (:DevritesReview)'):format(current.unreviewed) or nil
      )
    else
      display.choose(#current.items > 0 and 'What needs you:' or 'No agent needs you:', choices)
    end
  end, fail)
end

---Lists the latest answers, to change one.
function M.change_answer()
  local server = M.running_server()
  if not server then
    return
  end
  ---@param current devrites.Status
  ---@param answers devrites.Answer[]
  local function choose(current, answers)
    local choices = {}
    for _, answer in ipairs(answers) do
      local name = status.name_of(current, answer.uri)
      local text = answer.status == 'dropped' and 'dropped' or answer.answer or ''
      table.insert(choices, {
        label = ('%s (%s, %s) → %s'):format(answer.question or answer.id, name, answer.id, display.fit(text, 60)),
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
  status.request(server, function(current)
    client.request(server, 'devrites/answers', vim.empty_dict(), function(reply)
      choose(current, reply.answers)
    end, fail)
  end, fail)
end

return M
