---@meta
-- What the plugin reads of the server's messages. docs/protocol.md has the whole of them.

---@class devrites.Option
---@field text string
---@field recommended boolean
---@field rationale? string

---@class devrites.Brief
---@field id string
---@field gate? string
---@field question? string
---@field earlier_answer? string A lost answer.
---@field earlier_status? 'answered'|'dropped'

---@class devrites.OpenQuestion: devrites.Brief
---@field location lsp.Location

---The reply to `devrites/question`.
---@class devrites.Details: devrites.Brief
---@field options devrites.Option[]
---@field status? 'open'|'answered'|'dropped'
---@field typed_answer? string Of an open question.
---@field answer? string Of a closed one.
---@field draft_key string
---@field is_entry boolean Whether it is a decision or an assumption, which can only be changed.
---@field context devrites.Reference[]

---An id that a question names, or that names it.
---@class devrites.Reference
---@field id string
---@field text string
---@field built? boolean Only a slice has this.

---The reply to `devrites/review`.
---@class devrites.Review
---@field items devrites.Decision[]
---@field count integer With those that are not listed.
---@field gaps string[] What could not be read.

---Something that an agent has decided alone.
---@class devrites.Decision
---@field name string
---@field id string
---@field label string
---@field text string
---@field question? string
---@field gate? string
---@field options devrites.Option[]
---@field notes string[]
---@field affects devrites.Reference[]
---@field built_on_it string[]
---@field uri string
---@field line integer
---@field agree { command: string, arguments: devrites.Argument[] }
---@field change { command: string, arguments: devrites.Argument[] }

---@class devrites.Workspace
---@field uri string
---@field name string
---@field slug string
---@field project string The real path of the folder that holds its root.
---@field active boolean
---@field running boolean Whether its work is under way, with nothing to hold it up.
---@field order string
---@field phase? string
---@field slices? { built: integer, total: integer }
---@field last_change? string
---@field next? devrites.Step
---@field next_reason? string
---@field open_questions devrites.OpenQuestion[]
---@field location? lsp.Location
---@field verdict? 'GO'|'NO-GO'
---@field finished boolean
---@field gate { verdict: 'pass'|'blocked' }
---@field unsaved string[] The files whose unsaved edits the status leaves out.

---@class devrites.Step
---@field kind string
---@field label string
---@field command string
---@field id? string The question, for a step that one of the server's commands takes.
---@field messages? string[] What to give the agent, one after the other.

---One thing that needs a person.
---@class devrites.Item
---@field key string
---@field order string
---@field uri string Of its workspace, or of a root that cannot be read.
---@field name string
---@field state string
---@field label string Its kind in a word or three.
---@field held_up boolean
---@field headline string
---@field detail string
---@field question? devrites.Brief
---@field since? string
---@field next? devrites.Step
---@field next_reason? string

---@class devrites.Inbox
---@field items devrites.Item[]
---@field new string[] The keys of the items to announce.
---@field unreviewed integer

---The reply to `devrites/status`, or a `devrites/statusChanged`.
---@class devrites.StatusMessage
---@field workspaces devrites.Workspace[]
---@field inbox devrites.Inbox
---@field partial? boolean Whether it has only the workspaces that changed, and their items.
---@field removed? string[]

---What `devrites-lsp worktrees` prints.
---@class devrites.Worktrees
---@field project? string
---@field family? string
---@field watch string[]
---@field asked_at integer In seconds. The plugin adds this.

---@class devrites.Answer
---@field uri string
---@field id string
---@field question? string
---@field status 'answered'|'dropped'
---@field answer? string

---@class devrites.Argument
---@field uri string
---@field id string
---@field text? string
---@field question? string The wording that the user was shown.
---@field typed? string The answer in the file that the user saw in the prompt.
---@field option? boolean Whether `text` is one of the question's options.
---@field decisions? string[]
---@field human? boolean
---@field keepLines? boolean

---@class devrites.Next
---@field command string
---@field advice string
---@field paused_on? string
---@field step? devrites.Step

---@class devrites.Outcome
---@field message string
---@field next devrites.Next
---@field files string[]
---@field reload devrites.Reload[]

---@class devrites.Reload
---@field uri string
---@field version integer

---What the user must decide about unsaved edits.
---@class devrites.Ask
---@field uri string
---@field title string
---@field choices { title: string, decision: string }[]

---The `data` of a refusal.
---@class devrites.Refusal
---@field ask? devrites.Ask
---@field reload? devrites.Reload[]
