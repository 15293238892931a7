package schema

// The types of the records that `greppy prompt` prints.
const (
	TypePrompt    = "prompt"
	TypeInstalled = "installed"
)

// Prompt is what an agent is told about greppy.
type Prompt struct {
	Type     string `json:"type"`
	Audience string `json:"audience" doc:"external (any agent with a shell) or builtin (greppy's own agent)."`
	SHA256   string `json:"sha256" doc:"Of text, in hexadecimal."`
	Version  string `json:"version" doc:"Of greppy."`
	Text     string `json:"text"`
}

// Render writes the hash, the version, an empty line and the prompt.
func (p *Prompt) Render(t *Text) {
	t.Linef("prompt-sha256: %s\ngreppy %s\n", p.SHA256, p.Version)
	t.Block(p.Text)
}

// Installed says what `prompt --install` did to one file.
type Installed struct {
	Type   string `json:"type"`
	File   string `json:"file"`
	Action string `json:"action" doc:"created, updated or unchanged."`
}

// Render writes the file and the action.
func (i *Installed) Render(t *Text) { t.Linef("%s  %s", DisplayPath(i.File), i.Action) }

var (
	_ = Register[Prompt](TypePrompt, "The prompt that teaches an agent greppy.")
	_ = Register[Installed](TypeInstalled, "What installing the prompt did to a file.")
)
