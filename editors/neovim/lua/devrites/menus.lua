-- What can be done with a question, an earlier answer, or an agent that is stuck or stopped.

local answering = require('devrites.answering')
local commands = require('devrites.commands')
local display = require('devrites.display')
local root = require('devrites.root')

local M = {}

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

---Dropping comes last, so that a hasty Enter never drops.
---@param server vim.lsp.Client
---@param workspace devrites.Workspace
---@param question devrites.Question
function M.for_question(server, workspace, question)
  answering.look_up(server, commands.RESOLVE, { uri = workspace.uri, id = question.id }, function(task)
    local function drop()
      answering.ask(vim.tbl_extend('force', task, { name = commands.DROP }))
    end
    local choices = answering.ways(task)
    table.insert(choices, going_to(server, 'Go to the question', question.location))
    table.insert(choices, { label = 'Drop question…', act = drop })
    display.choose(task.question.question or question.id, choices)
  end)
end

---@param server vim.lsp.Client
---@param answer devrites.Answer
function M.for_answer(server, answer)
  answering.look_up(server, commands.SUPERSEDE, answer, function(task)
    local question = task.question
    local title = ('%s (now: %s)'):format(
      question.question or question.id,
      question.answer or question.status or 'unclear'
    )
    display.choose(title, answering.ways(task))
  end)
end

---@param server vim.lsp.Client
---@param workspace devrites.Workspace
---@param lost devrites.LostAnswer
---@param prefix string What the label starts with.
---@return devrites.Choice
function M.restoring(server, workspace, lost, prefix)
  local function act()
    commands.send(server, commands.RECORD_AGAIN, { uri = workspace.uri, id = lost.id, question = lost.question })
  end
  local again = answering.again_label(lost.answer, lost.status)
  return { label = ('%s%s: %s → %s'):format(prefix, lost.id, lost.question or '', again), act = act }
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
  for _, lost in ipairs(workspace.lost_answers) do
    table.insert(choices, M.restoring(server, workspace, lost, ''))
  end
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
    local function act()
      commands.send(server, commands.CLEAR_PAUSE, { uri = workspace.uri, id = closed_id })
    end
    table.insert(choices, { label = 'Clear the pause', act = act })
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
