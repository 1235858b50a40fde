-- The plugin's public functions. Every other module is private.

local client = require('devrites.client')
local display = require('devrites.display')
local status = require('devrites.status')

local M = {}

---Where the current project stands, as 'statusline' text: each `%` is doubled. Empty outside a project.
---@return string
function M.statusline()
  local current = client.current()
  local workspaces = current and status.workspaces(current) or {}
  local shown = vim.iter(workspaces):find(status.is_waiting) or workspaces[1]
  if not shown or not (shown.active or status.is_waiting(shown)) then
    return ''
  end
  local parts = { shown.phase or 'no phase' }
  if status.is_waiting(shown) then
    table.insert(parts, 'waiting for you')
  end
  if #shown.open_questions > 0 then
    table.insert(parts, #shown.open_questions .. ' open')
  end
  if shown.unsaved and #shown.unsaved > 0 then
    table.insert(parts, ('gate %s (unsaved: %s)'):format(shown.gate.verdict, table.concat(shown.unsaved, ', ')))
  end
  local text = display.plain(shown.slug .. ': ' .. table.concat(parts, ', '))
  return (text:gsub('%%', '%%%%'))
end

return M
