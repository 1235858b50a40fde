-- `:DevritesPlan` and `:DevritesTrace`: the server's text in a window that follows the disk.

local client = require('devrites.client')
local display = require('devrites.display')
local picker = require('devrites.picker')
local status = require('devrites.status')

local M = {}

---An agent writes several files in a row, and they all get one redraw.
local REDRAW_DELAY_MS = 100
local MAX_WIDTH = 100

local namespace = vim.api.nvim_create_namespace('devrites.plan')

---The highlight group of each tone.
local GROUPS = {
  strong = 'Title',
  faint = 'Comment',
  good = 'DiagnosticOk',
  active = 'DiagnosticInfo',
  warning = 'DiagnosticWarn',
  bad = 'DiagnosticError',
}

---@class devrites.Piece
---@field text string
---@field tone string
---@field location? lsp.Location

---@class devrites.Page
---@field server vim.lsp.Client
---@field view 'plan'|'trace'
---@field uri string Of its workspace.
---@field bufnr integer
---@field lines devrites.Piece[][]
---@field watcher uv.uv_fs_event_t
---@field is_due boolean Whether a redraw is planned.
---@field request_count integer

---The pages that are open, by the name of their buffer.
---@type table<string, devrites.Page>
local pages = {}

---@param page devrites.Page
---@param lines devrites.Piece[][]
local function fill(page, lines)
  page.lines = lines
  local texts, marks = {}, {}
  for row, pieces in ipairs(lines) do
    local text = ''
    for _, piece in ipairs(pieces) do
      table.insert(marks, { row - 1, #text, { end_col = #text + #piece.text, hl_group = GROUPS[piece.tone] } })
      text = text .. piece.text
    end
    texts[row] = text
  end
  vim.api.nvim_buf_clear_namespace(page.bufnr, namespace, 0, -1)
  vim.bo[page.bufnr].modifiable = true
  vim.api.nvim_buf_set_lines(page.bufnr, 0, -1, true, texts)
  vim.bo[page.bufnr].modifiable = false
  for _, mark in ipairs(marks) do
    vim.api.nvim_buf_set_extmark(page.bufnr, namespace, unpack(mark))
  end
end

---@type fun(page: devrites.Page)
local redraw_soon

---@param page devrites.Page
local function redraw(page)
  local window = vim.fn.win_findbuf(page.bufnr)[1]
  if not window then
    return
  end
  -- A new title changes no status. The watch starts anew each time, since the folder may have been replaced.
  page.watcher:stop()
  page.watcher:start(vim.uri_to_fname(page.uri), {}, function()
    redraw_soon(page)
  end)
  page.request_count = page.request_count + 1
  local number = page.request_count
  ---@param lines devrites.Piece[][]
  local function show(lines)
    if number == page.request_count and vim.api.nvim_buf_is_valid(page.bufnr) then
      fill(page, lines)
    end
  end
  local width = math.min(vim.api.nvim_win_get_width(window), MAX_WIDTH)
  client.request(page.server, 'devrites/planText', { uri = page.uri, view = page.view, width = width }, function(reply)
    show(reply and reply.lines or { { { text = 'The workspace is no longer there.', tone = 'bad' } } })
  end, function(cause)
    show({ { { text = display.plain(cause), tone = 'bad' } } })
  end)
end

function redraw_soon(page)
  if not page.is_due then
    page.is_due = true
    vim.defer_fn(function()
      page.is_due = false
      redraw(page)
    end, REDRAW_DELAY_MS)
  end
end

---Goes to the id under the cursor, or else to the slice or criterion that the line belongs to.
---@param page devrites.Page
local function jump(page)
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  local start, location = 0, nil
  for _, piece in ipairs(page.lines[row] or {}) do
    if not location or (piece.location and start <= column and column < start + #piece.text) then
      location = piece.location
    end
    start = start + #piece.text
  end
  if not location then
    return
  end
  local own_window = vim.api.nvim_get_current_win()
  vim.cmd.wincmd('p')
  if vim.api.nvim_get_current_win() == own_window or vim.bo.buftype ~= '' then
    vim.cmd('aboveleft new')
  end
  vim.lsp.util.show_document(location, page.server.offset_encoding, { focus = true })
end

---@param server vim.lsp.Client
---@param view 'plan'|'trace'
---@param uri string
---@param name string
---@return devrites.Page
local function create_page(server, view, uri, name)
  local bufnr = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(bufnr, name)
  vim.bo[bufnr].bufhidden, vim.bo[bufnr].modifiable, vim.bo[bufnr].modeline = 'wipe', false, false
  vim.bo[bufnr].undolevels = -1
  vim.api.nvim_open_win(bufnr, true, { split = 'below' })
  for option, value in pairs({ number = false, relativenumber = false, signcolumn = 'no', wrap = false }) do
    vim.wo[0][0][option] = value
  end
  vim.bo[bufnr].filetype = 'devrites-' .. view
  ---@type devrites.Page
  local page = {
    server = server,
    view = view,
    uri = uri,
    bufnr = bufnr,
    lines = {},
    watcher = assert(vim.uv.new_fs_event()),
    is_due = false,
    request_count = 0,
  }
  vim.keymap.set('n', '<CR>', function()
    jump(page)
  end, { buffer = bufnr, desc = 'Go to the place' })
  vim.keymap.set('n', 'q', '<Cmd>bwipeout<CR>', { buffer = bufnr, nowait = true, desc = 'Close' })
  vim.api.nvim_create_autocmd('BufWipeout', {
    buffer = bufnr,
    callback = function()
      page.watcher:close()
      pages[name] = nil
    end,
  })
  return page
end

---@param server vim.lsp.Client
---@param view 'plan'|'trace'
---@param uri string
local function open_page(server, view, uri)
  local name = ('devrites-%s://%s'):format(view, vim.fn.fnamemodify(vim.uri_to_fname(uri), ':~:.'))
  local page = pages[name] or create_page(server, view, uri, name)
  pages[name], page.server = page, server
  vim.fn.win_gotoid(vim.fn.win_findbuf(page.bufnr)[1])
  redraw(page)
end

---The workspaces that `name` may mean. With no name, the active one of this project, or else any.
---@param current devrites.Status
---@param name string
---@return devrites.Workspace[]
local function candidates(current, name)
  local fitting, preferred = {}, {}
  for _, workspace in vim.spairs(current.workspaces) do
    if name == '' or workspace.name == name or workspace.slug == name then
      table.insert(fitting, workspace)
      if workspace.project == client.current_project() and (workspace.active or name ~= '') then
        table.insert(preferred, workspace)
      end
    end
  end
  return #preferred > 0 and preferred or fitting
end

---The workspace of the current buffer, which may be a page.
---@return string?
local function current_uri()
  local name = vim.api.nvim_buf_get_name(0)
  if pages[name] then
    return pages[name].uri
  end
  local path = vim.fs.normalize(name, { expand_env = false })
  local folder = path:match('^(.*/%.devrites/work/[^/]+)/') or path:match('^(.*/%.devrites/archive/[^/]+)/')
  return folder and vim.bo.buftype == '' and vim.uri_from_fname(folder) or nil
end

---@param view 'plan'|'trace'
---@param name string A workspace's name or slug. If empty, that of the current file, else the active one.
function M.open(view, name)
  local server = picker.running_server()
  if not server then
    return
  end
  local uri = name == '' and current_uri()
  if uri then
    open_page(server, view, uri)
    return
  end
  status.request(server, function(current)
    local choices = {}
    for _, workspace in ipairs(candidates(current, name)) do
      local function act()
        open_page(server, view, workspace.uri)
      end
      table.insert(choices, { label = workspace.name, act = act })
    end
    if #choices == 0 then
      display.inform(name == '' and 'there is no workspace yet' or 'there is no workspace ' .. name)
    elseif #choices == 1 then
      choices[1].act()
    else
      display.choose('Which workspace?', choices)
    end
  end, function(cause)
    display.inform(cause)
  end)
end

---The names of the workspaces that start with `start`.
---@param start string
---@return string[]
function M.complete(start)
  local server, names = client.current(), {}
  for _, workspace in vim.spairs(server and status.of(server).workspaces or {}) do
    if vim.startswith(workspace.name, start) or vim.startswith(workspace.slug, start) then
      table.insert(names, workspace.name)
    end
  end
  return names
end

---A status also changes with other workspaces, and with the project files that a gate depends on.
---@param server vim.lsp.Client
function M.follow_status(server)
  for _, page in pairs(pages) do
    -- The server may have been restarted.
    if client.serves(server, page.server.root_dir) then
      page.server = server
      redraw_soon(page)
    end
  end
end

return M
