-- The plugin's public functions. Every other module is private.

local client = require('devrites.client')
local display = require('devrites.display')
local status = require('devrites.status')
local watchdog = require('devrites.watchdog')

local M = {}

local MINUTE_MS = 60000

local is_redraw_planned = false

---The project's first workspace in the inbox whose agent is held up, else its active one.
---@param current devrites.Status
---@param project string?
---@return devrites.Workspace?
local function workspace_to_show(current, project)
  for _, item in ipairs(current.items) do
    local workspace = current.workspaces[item.uri]
    if item.held_up and workspace and workspace.project == project then
      return workspace
    end
  end
  for _, workspace in pairs(current.workspaces) do
    if workspace.active and workspace.project == project then
      return workspace
    end
  end
end

---@param current devrites.Status
---@param workspace devrites.Workspace
---@return string
local function describe(current, workspace)
  local state, open, lost = nil, 0, 0
  for _, item in ipairs(current.items) do
    if item.uri == workspace.uri then
      state = state or (item.held_up and item.label or nil)
      if item.question and item.question.earlier_answer then
        lost = lost + 1
      elseif item.question then
        open = open + 1
      end
    end
  end
  local parts = { workspace.running and display.progress(workspace) or workspace.phase or 'no phase' }
  if workspace.verdict then
    table.insert(parts, 'verdict ' .. workspace.verdict)
  end
  if state then
    table.insert(parts, state == 'waiting' and 'waiting for you' or state)
  end
  if open > 0 then
    table.insert(parts, open .. ' open')
  end
  if lost > 0 then
    table.insert(parts, lost .. ' lost')
  end
  if #workspace.unsaved == 0 then
    return workspace.slug .. ': ' .. table.concat(parts, ', ')
  end
  if not workspace.finished then
    table.insert(parts, 'gate ' .. workspace.gate.verdict)
  end
  return ('%s: %s (unsaved: %s)'):format(
    workspace.slug,
    table.concat(parts, ', '),
    table.concat(workspace.unsaved, ', ')
  )
end

---How many items hold an agent up, besides those of the workspace `shown`.
---@param current devrites.Status
---@param shown devrites.Workspace?
---@return string?
local function count_others(current, shown)
  local states, counts = {}, {}
  for _, item in ipairs(current.items) do
    if item.held_up and not (shown and item.uri == shown.uri) then
      if not counts[item.state] then
        table.insert(states, item.state)
      end
      counts[item.state] = (counts[item.state] or 0) + 1
    end
  end
  local parts = {}
  for _, state in ipairs(states) do
    table.insert(parts, counts[state] .. ' ' .. state)
  end
  return #parts > 0 and table.concat(parts, ', ') .. ' elsewhere' or nil
end

---Neovim draws the statusline only when something happens, and the age in it would stand still.
local function redraw_in_a_minute()
  if not is_redraw_planned then
    is_redraw_planned = true
    vim.defer_fn(function()
      is_redraw_planned = false
      vim.cmd.redrawstatus({ bang = true })
    end, MINUTE_MS)
  end
end

---Where the current project stands, as 'statusline' text: each `%` is doubled. Empty outside a project.
---@return string
function M.statusline()
  local server = client.current()
  if not server then
    return ''
  elseif watchdog.is_silent(server) then
    return 'DevRites: the server does not answer'
  end
  local current = status.of(server)
  local shown = workspace_to_show(current, client.current_project())
  if shown and shown.running then
    redraw_in_a_minute()
  end
  local parts = { shown and describe(current, shown) }
  parts[#parts + 1] = count_others(current, shown)
  return (display.plain(table.concat(parts, ' | ')):gsub('%%', '%%%%'))
end

return M
