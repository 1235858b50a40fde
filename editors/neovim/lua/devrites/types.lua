---@meta
-- What the plugin reads of the server's messages. docs/protocol.md has the whole of them.

---@class devrites.Option
---@field text string
---@field recommended boolean
---@field rationale? string

---@class devrites.Question
---@field id string
---@field gate? string
---@field question? string
---@field location lsp.Location
---@field paused boolean
---@field options devrites.Option[]
---@field typed_answer? string

---@class devrites.Workspace
---@field slug string
---@field uri string
---@field active boolean
---@field phase? string
---@field open_questions devrites.Question[]
---@field paused_on string[]

---@class devrites.Status
---@field workspaces devrites.Workspace[]

---@class devrites.StatusChange: devrites.Status
---@field new_pauses { uri: string, id: string }[]

---@class devrites.Argument
---@field uri string
---@field id string
---@field text? string

---@class devrites.Outcome
---@field message string
---@field next { command: string, advice: string, paused_on?: string }
---@field files string[]
