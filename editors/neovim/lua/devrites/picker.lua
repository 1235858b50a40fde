-- `:DevritesQuestions`: pick an open question, then what to do with it.

local client = require('devrites.client')
local commands = require('devrites.commands')
local display = require('devrites.display')
local root = require('devrites.root')
local status = require('devrites.status')

local M = {}

local STARTUP_TIMEOUT_MS = 10000

---@param option devrites.Option
---@return string
local function option_label(option)
  local recommended = option.recommended and ' (recommended)' or ''
  return option.text .. recommended .. (option.rationale and ' — ' .. option.rationale or '')
end

---Dropping comes last, so that a hasty Enter never drops.
---@param server vim.lsp.Client
---@param workspace devrites.Workspace
---@param question devrites.Question
local function choose_action(server, workspace, question)
  ---@param label string
  ---@param name string
  ---@param text? string
  ---@return devrites.Choice
  local function running(label, name, text)
    local argument = { uri = workspace.uri, id = question.id, question = question.question, text = text }
    local function act()
      commands.execute(server, name, argument)
    end
    return { label = label, act = act }
  end
  local function go_to()
    vim.lsp.util.show_document(question.location, server.offset_encoding, { reuse_win = true })
  end
  local recommended, others = {}, {}
  -- An option would overwrite an answer that is typed into the file.
  for _, option in ipairs(question.typed_answer and {} or question.options) do
    table.insert(
      option.recommended and recommended or others,
      running(option_label(option), commands.RESOLVE, option.text)
    )
  end
  local choices = vim.list_extend(recommended, others)
  table.insert(choices, running('Type an answer…', commands.RESOLVE))
  table.insert(choices, { label = 'Go to the question', act = go_to })
  table.insert(choices, running('Drop question…', commands.DROP))
  display.choose(question.question or question.id, choices)
end

---@param server vim.lsp.Client
---@param workspaces devrites.Workspace[]
local function choose_question(server, workspaces)
  local paused, others = {}, {}
  for _, workspace in ipairs(workspaces) do
    for _, question in ipairs(workspace.open_questions) do
      local kind = question.paused and 'waiting' or question.gate or 'open'
      table.insert(question.paused and paused or others, {
        label = ('[%s] %s %s: %s'):format(kind, workspace.slug, question.id, question.question or ''),
        act = function()
          choose_action(server, workspace, question)
        end,
      })
    end
  end
  local choices = vim.list_extend(paused, others)
  if #choices == 0 then
    display.tell({ 'there is no open question' }, vim.log.levels.INFO)
    return
  end
  display.choose('Open questions:', choices)
end

---@param cause string
local function fail(cause)
  display.tell({ cause }, vim.log.levels.WARN)
end

---Lists the open questions of the current project.
function M.open()
  if not vim.lsp.is_enabled(client.NAME) then
    fail("not enabled; call vim.lsp.enable('devrites')")
    return
  end
  if not client.current() and not root.of_working_directory() then
    fail('there is no .devrites folder at or above the working directory')
    return
  end
  local starting = client.start()
  if starting then
    vim.wait(STARTUP_TIMEOUT_MS, function()
      return starting.initialized or starting:is_stopped()
    end)
  end
  local server = client.current()
  if not server then
    fail('the server is not running; see :checkhealth devrites')
    return
  end
  status.request(server, vim.empty_dict(), function(current)
    choose_question(server, current.workspaces)
  end, fail)
end

return M
