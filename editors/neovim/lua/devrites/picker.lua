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

---The mark that a row starts with: an open question has its gate.
---@param item devrites.Item
---@return string
local function mark_of(item)
  local question = item.question
  if question and question.earlier_answer then
    return 'lost'
  end
  return not item.held_up and question and question.gate or item.state
end

---@param current devrites.Status
---@param item devrites.Item
---@return string
local function label_of(current, item)
  local question, start = item.question, ('[%s] %s'):format(mark_of(item), item.name)
  if not question then
    local verdict = vim.tbl_get(current.workspaces, item.uri, 'verdict')
    return ('%s%s: %s'):format(start, verdict and (' (verdict %s)'):format(verdict) or '', item.detail)
  end
  local label = ('%s %s: %s'):format(start, question.id, question.question or '')
  if question.earlier_answer then
    return label .. ' → ' .. answering.again_label(question.earlier_answer, question.earlier_status)
  elseif item.detail ~= (question.question or question.id) then
    return ('%s (%s)'):format(label, item.detail)
  end
  return label
end

---The server of the current project, started if need be. Without one, the user is told why.
---@return vim.lsp.Client?
local function running_server()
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

---Lists all that needs a person.
function M.open()
  local server = running_server()
  if not server then
    return
  end
  status.request(server, function(current)
    local choices = {}
    for _, item in ipairs(current.items) do
      local function act()
        menus.for_item(server, current, item)
      end
      table.insert(choices, { label = label_of(current, item), act = act })
    end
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
    local choices = {}
    for _, answer in ipairs(answers) do
      local name = status.name_of(current, answer.uri)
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
  status.request(server, function(current)
    client.request(server, 'devrites/answers', vim.empty_dict(), function(reply)
      choose(current, reply.answers)
    end, fail)
  end, fail)
end

return M
