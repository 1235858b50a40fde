-- `:DevritesReview`: what the agents have decided alone, one a screen, with a key for each verdict.

local answering = require('devrites.answering')
local client = require('devrites.client')
local commands = require('devrites.commands')
local display = require('devrites.display')
local picker = require('devrites.picker')

local M = {}

local KEYS = 'a agree   c change   s skip   u take back   o open   q quit'

local namespace = vim.api.nvim_create_namespace('devrites.review')

---One sitting. The list is read again after each verdict, since the agents go on writing.
---@class devrites.Sitting
---@field server vim.lsp.Client
---@field bufnr integer
---@field review devrites.Review
---@field total integer The most that were left at any time.
---@field skipped table<string, true> By key.
---@field agreed devrites.Decision[] The latest last.
---@field shown? devrites.Decision
---@field is_busy? boolean Whether a reply is awaited. A key would then be meant for a decision that nobody has seen.

---@param decision devrites.Decision
---@return string
local function key_of(decision)
  return decision.uri .. '\n' .. decision.id
end

---@alias devrites.Line { [1]: string, [2]?: string } A text, and its highlight group.

---@param decision devrites.Decision
---@param position string
---@return devrites.Line[]
local function describe(decision, position)
  local gate = decision.gate and (' (%s)'):format(decision.gate) or ''
  local lines = { { ('%s  %s/%s%s'):format(position, decision.name, decision.id, gate), 'Title' } }
  vim.list_extend(lines, { { decision.label, 'Comment' }, { '' } })
  if decision.question then
    vim.list_extend(lines, { { decision.question }, { '' } })
  end
  for index, line in ipairs(vim.split(decision.text, '\n', { plain = true })) do
    local lead = not decision.question and '' or index == 1 and '  Picked  ' or '          '
    table.insert(lines, { lead .. line, 'String' })
  end
  local others = {}
  for _, option in ipairs(decision.options) do
    local is_picked = option.text == decision.text
    if not is_picked then
      table.insert(others, { '  Or      ' .. option.text .. (option.recommended and ' (recommended)' or '') })
    end
    if option.rationale then
      table.insert(is_picked and lines or others, { '          ' .. option.rationale, 'Comment' })
    end
  end
  vim.list_extend(lines, others)
  for _, note in ipairs(decision.notes) do
    table.insert(lines, { note, 'Comment' })
  end
  table.insert(lines, { '' })
  if #decision.built_on_it > 0 then
    table.insert(lines, { 'Built on it: ' .. table.concat(decision.built_on_it, ', '), 'WarningMsg' })
  end
  for _, reference in ipairs(decision.affects) do
    table.insert(lines, { '  ' .. display.reference(reference) })
  end
  return lines
end

---@param review devrites.Review
---@return string
local function ending(review)
  if review.count > 0 then
    return ('%d left for your next review.'):format(review.count)
  end
  return #review.gaps > 0 and 'Nothing is left of what could be read.' or 'Nothing is left to review.'
end

---Shows the decision `wanted` if it is listed, and else the first that has not been skipped.
---@param sitting devrites.Sitting
---@param wanted? string
local function draw(sitting, wanted)
  local review, bufnr = sitting.review, sitting.bufnr
  local place
  for index, decision in ipairs(review.items) do
    if key_of(decision) == wanted or not (place or sitting.skipped[key_of(decision)]) then
      place = index
    end
  end
  sitting.shown = place and review.items[place]
  sitting.total = math.max(sitting.total, review.count)
  local lines = { { ending(review), 'Title' } }
  if sitting.shown then
    lines = describe(sitting.shown, ('%d of %d'):format(sitting.total - review.count + place, sitting.total))
  end
  for _, gap in ipairs(review.gaps) do
    table.insert(lines, { gap, 'WarningMsg' })
  end

  vim.bo[bufnr].modifiable = true
  vim.api.nvim_buf_clear_namespace(bufnr, namespace, 0, -1)
  vim.api.nvim_buf_set_lines(bufnr, 0, -1, true, {})
  for index, line in ipairs(lines) do
    local text = display.plain(line[1])
    vim.api.nvim_buf_set_lines(bufnr, index - 1, -1, true, { text })
    vim.api.nvim_buf_set_extmark(bufnr, namespace, index - 1, 0, { end_col = #text, hl_group = line[2] })
  end
  vim.bo[bufnr].modifiable = false
end

---@param cause string
local function fail(cause)
  display.tell({ cause }, vim.log.levels.ERROR)
end

---@param sitting devrites.Sitting
---@param wanted? string
local function read_again(sitting, wanted)
  sitting.is_busy = true
  client.request(sitting.server, 'devrites/review', vim.empty_dict(), function(review)
    sitting.is_busy, sitting.review = false, review
    if vim.api.nvim_buf_is_loaded(sitting.bufnr) then
      draw(sitting, wanted)
    end
  end, function(cause)
    sitting.is_busy = false
    fail(cause)
  end)
end

---After a refusal the same decision stays, as it now reads.
---@param sitting devrites.Sitting
---@param decision devrites.Decision
local function agree(sitting, decision)
  sitting.is_busy = true
  commands.send(sitting.server, decision.agree.command, decision.agree.arguments[1], {
    on_reply = function(is_recorded)
      if is_recorded then
        table.insert(sitting.agreed, decision)
      end
      read_again(sitting, key_of(decision))
    end,
  })
end

---@param sitting devrites.Sitting
---@param decision devrites.Decision
local function change(sitting, decision)
  answering.look_up(sitting.server, decision.change.command, decision.change.arguments[1], function(task)
    task.on_reply = function()
      read_again(sitting, key_of(decision))
    end
    answering.offer(task)
  end)
end

---@param sitting devrites.Sitting
---@param decision devrites.Decision
local function skip(sitting, decision)
  sitting.skipped[key_of(decision)] = true
  draw(sitting)
end

---@param _ devrites.Sitting
---@param decision devrites.Decision
local function open_file(_, decision)
  vim.cmd(('split +%d %s'):format(decision.line, vim.fn.fnameescape(vim.uri_to_fname(decision.uri))))
end

---@param sitting devrites.Sitting
local function take_back(sitting)
  local decision = table.remove(sitting.agreed)
  if not decision then
    display.inform('there is no agreement to take back')
  elseif decision.agree.command ~= commands.AGREE then
    display.inform(decision.id .. ' is answered now', '; use :DevritesChangeAnswer')
  else
    sitting.is_busy = true
    commands.send(sitting.server, commands.WITHDRAW, decision.agree.arguments[1], {
      on_reply = function()
        read_again(sitting, key_of(decision))
      end,
    })
  end
end

---@param sitting devrites.Sitting
local function map_keys(sitting)
  ---@param key string
  ---@param act fun()
  local function map(key, act)
    vim.keymap.set('n', key, act, { buffer = sitting.bufnr, nowait = true })
  end
  for key, act in pairs({ a = agree, c = change, s = skip, o = open_file }) do
    map(key, function()
      if sitting.shown and not sitting.is_busy then
        act(sitting, sitting.shown)
      end
    end)
  end
  map('u', function()
    if not sitting.is_busy then
      take_back(sitting)
    end
  end)
  map('q', function()
    vim.api.nvim_buf_delete(sitting.bufnr, { force = true })
  end)
end

function M.open()
  local server = picker.running_server()
  if not server then
    return
  end
  client.request(server, 'devrites/review', vim.empty_dict(), function(review)
    if review.count == 0 and #review.gaps == 0 then
      display.inform('nothing is left to review')
      return
    end
    local bufnr = vim.api.nvim_create_buf(false, true)
    vim.cmd(('silent tab sbuffer %d'):format(bufnr))
    vim.bo[bufnr].bufhidden = 'wipe'
    vim.bo[bufnr].filetype = 'devrites-review'
    local options = { winbar = KEYS, wrap = true, linebreak = true, breakindent = true, number = false }
    for name, value in pairs(options) do
      vim.wo[0][0][name] = value
    end
    ---@type devrites.Sitting
    local sitting = { server = server, bufnr = bufnr, review = review, total = 0, skipped = {}, agreed = {} }
    map_keys(sitting)
    draw(sitting)
  end, fail)
end

return M
