-- What can be done with a question, an earlier answer, or an agent that is stuck or stopped.

local commands = require('devrites.commands')
local display = require('devrites.display')
local root = require('devrites.root')

local M = {}

---@param server vim.lsp.Client
---@param label string
---@param name string
---@param argument devrites.Argument
---@param how? devrites.How
---@return devrites.Choice
local function running(server, label, name, argument, how)
  local function act()
    commands.execute(server, name, argument, how)
  end
  return { label = label, act = act }
end

---@param server vim.lsp.Client
---@param label string
---@param location lsp.Location
---@return devrites.Choice
local function going_to(server, label, location)
  local function act()
    vim.lsp.util.show_document(location, server.offset_encoding, { reuse_win = true })
  end
  return { label = label, act = act }
end

---Each option, the recommended ones first, and then the two ways to write an answer.
---@param server vim.lsp.Client
---@param name string
---@param argument devrites.Argument
---@param options devrites.Option[]
---@return devrites.Choice[]
local function ways_to_answer(server, name, argument, options)
  local recommended, others = {}, {}
  for _, option in ipairs(options) do
    local with_text = vim.tbl_extend('error', argument, { text = option.text })
    table.insert(option.recommended and recommended or others, running(server, display.option(option), name, with_text))
  end
  local choices = vim.list_extend(recommended, others)
  table.insert(choices, running(server, 'Type an answer…', name, argument))
  table.insert(choices, running(server, 'Write several lines…', name, argument, 'buffer'))
  return choices
end

---Dropping comes last, so that a hasty Enter never drops.
---@param server vim.lsp.Client
---@param workspace devrites.Workspace
---@param question devrites.Question
function M.for_question(server, workspace, question)
  local argument = { uri = workspace.uri, id = question.id, question = question.question }
  -- An option would overwrite an answer that is typed into the file.
  local choices = ways_to_answer(server, commands.RESOLVE, argument, question.typed_answer and {} or question.options)
  table.insert(choices, going_to(server, 'Go to the question', question.location))
  table.insert(choices, running(server, 'Drop question…', commands.DROP, argument))
  display.choose(question.question or question.id, choices)
end

---@param server vim.lsp.Client
---@param answer devrites.Answer
function M.for_answer(server, answer)
  local argument = { uri = answer.uri, id = answer.id, question = answer.question }
  local others = vim.tbl_filter(function(option)
    return option.text ~= answer.answer
  end, answer.options)
  local title = ('%s (now: %s)'):format(answer.question or answer.id, answer.answer or answer.status)
  display.choose(title, ways_to_answer(server, commands.SUPERSEDE, argument, others))
end

---@param workspace devrites.Workspace
---@param command string
---@return devrites.Choice
local function copying(workspace, command)
  local function act()
    vim.fn.setreg('"', command)
    if vim.fn.has('clipboard') == 1 then
      vim.fn.setreg('+', command)
    end
    display.inform('copied; run it in ' .. vim.fn.fnamemodify(root.project_of(workspace.uri), ':~'))
  end
  return { label = 'Copy the next command: ' .. command, act = act }
end

---The way on for a workspace that is stuck or stopped.
---@param server vim.lsp.Client
---@param workspace devrites.Workspace
function M.for_workspace(server, workspace)
  local choices = {}
  for _, question in ipairs(workspace.open_questions) do
    if question.id == workspace.next_question then
      local function act()
        M.for_question(server, workspace, question)
      end
      table.insert(choices, { label = ('Answer %s: %s'):format(question.id, question.question or ''), act = act })
    end
  end
  local closed_id = (workspace.next_command or ''):match('^devrites%-lsp .*%-%-clear%-pause ([%w-]+)$')
  if closed_id then
    local argument = { uri = workspace.uri, id = closed_id }
    table.insert(choices, running(server, 'Clear the pause', commands.CLEAR_PAUSE, argument))
  end
  if #choices == 0 and workspace.next_command then
    table.insert(choices, copying(workspace, workspace.next_command))
  end
  local start = { line = 0, character = 0 }
  local location = workspace.location
    or { uri = workspace.uri .. '/state.md', range = { start = start, ['end'] = start } }
  table.insert(choices, going_to(server, 'Go to state.md', location))
  display.choose(workspace.state_reason or workspace.slug, choices)
end

return M
