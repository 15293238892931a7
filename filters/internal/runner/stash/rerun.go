package stash

import (
	"bufio"
	"bytes"
	"encoding/json"
	"os"
	"os/exec"

	"greppy/schema"
)

// A Rerun stands for rows that were never worked out, as that would have taken far longer than the answer did. It
// is what running the command again needs. Bytes stand where a string need not be UTF-8.
type Rerun struct {
	Dir []byte
	// Args follow the verb.
	Args  [][]byte
	Stdin []byte
	// Shown names the rows that were printed.
	Shown []string
}

const (
	// rerunVerb is not taken from the entry: a command in a sandbox can write one that is opened outside.
	rerunVerb = "impact"
	// rerunVariable gives the second run the entry's id.
	rerunVariable = "GREPPY_RERUN"
)

// Save stores the entry. Open gives it as Rows.
func (r *Rerun) Save() (id string, err error) {
	body, err := json.Marshal(r)
	if err != nil {
		return "", err
	}
	return Save(Header{Kind: unfinished}, body)
}

// Rerunning returns the entry that this process was started for, or nil. It must then write
// to stdout the rows that were not shown, with AppendRow, and nothing else.
func Rerunning() (*Rerun, error) {
	id := os.Getenv(rerunVariable)
	if id == "" {
		return nil, nil
	}
	e, err := open(id)
	if err != nil {
		return nil, err
	}
	defer e.Release()
	return e.readRerun()
}

func (e *Entry) readRerun() (*Rerun, error) {
	var r Rerun
	if json.NewDecoder(e.Body).Decode(&r) != nil {
		return nil, e.damaged()
	}
	return &r, nil
}

// finish turns an unfinished entry into its rows.
func (e *Entry) finish() error {
	r, err := e.readRerun()
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, rerunVerb, "--wait")
	for _, arg := range r.Args {
		cmd.Args = append(cmd.Args, string(arg))
	}
	cmd.Dir, cmd.Stdin, cmd.Stderr = string(r.Dir), bytes.NewReader(r.Stdin), os.Stderr
	cmd.Env = append(cmd.Environ(), rerunVariable+"="+e.ID)
	rows, err := cmd.Output()
	// Like the first run, it goes on after an operand that names nothing, and has said so on stderr.
	if err != nil && (len(rows) == 0 || !cmd.ProcessState.Exited()) {
		return schema.Errorf(schema.ExitNotFound, "the rest of %s cannot be found now (%v); run the command that printed it again", e.ID, err)
	}
	e.Kind, e.Body = Rows, bufio.NewReader(bytes.NewReader(rows))
	return nil
}
