package web

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"greppy/filters/internal/runner"
	"greppy/schema"
	"greppy/web/browser"
	"greppy/web/chromium"
	"greppy/web/daemon"
	"greppy/web/policy"
	"greppy/web/query"
	"greppy/web/step"
)

// A chain is one command: its steps, and its connection to the runtime once it needs one.
type chain struct {
	*runner.Call
	session  string
	reach    *reach
	client   daemon.Client
	evidence []schema.Record // for the error that ends it
}

func execute(c *runner.Call, command *step.Command) error {
	session := sessionName(c)
	way, err := newReach(session)
	if err != nil {
		return err
	}
	ch := &chain{Call: c, session: session, reach: way}
	defer way.close()
	ran, failing, err := ch.run(command.Steps)
	ch.hangUp()
	if err != nil && command.Chain && failing > 0 {
		err = fmt.Errorf("step %d (%s): %w", failing, command.Steps[failing-1].Verb, err)
	}
	if err != nil {
		c.Fail(err)
		ch.printToStderr(ch.evidence)
	}
	c.Flush()
	if command.Chain {
		failed := 0
		if c.Failed() {
			failed = 1
		}
		fmt.Fprintf(os.Stderr, "steps_total=%d steps_ran=%d steps_failed=%d\n", len(command.Steps), ran, failed)
	}
	return nil
}

// run checks every step and then runs them. It returns how many it began, and
// with an error the number of the step at fault, or 0.
func (ch *chain) run(steps []*step.Step) (ran, failing int, err error) {
	tasks, failing, err := prepare(steps)
	if err == nil {
		failing, err = ch.checkSyntax(tasks)
	}
	for err == nil && !ch.Failed() && ran < len(tasks) {
		task := tasks[ran]
		ran++
		failing, err = ran, ch.runStep(task, tasks[ran:])
	}
	return ran, failing, err
}

// checkSyntax has the browser read every selector and pattern before any step runs.
func (ch *chain) checkSyntax(tasks []*browser.Task) (failing int, err error) {
	var queries []*query.Query
	var owners []int
	for i, task := range tasks {
		for _, q := range []*query.Query{task.Query, task.To, {Text: task.URL}, {Text: task.Title}} {
			if q != nil && parsedByBrowser(q) {
				queries, owners = append(queries, q), append(owners, i+1)
			}
		}
	}
	if len(queries) == 0 {
		return 0, nil
	}
	reply, err := ch.ask(daemon.Request{Op: daemon.CheckSyntax, Queries: queries})
	if schema.ExitCode(err) == schema.ExitWebInvalid {
		return owners[reply.Query], err
	}
	return 0, err
}

// parsedByBrowser reports whether a query holds CSS, XPath or a JavaScript regular expression.
func parsedByBrowser(q *query.Query) bool {
	isRegex := q.Text != nil && q.Text.Mode == "regex"
	return q.Kind == "css" || q.Kind == "xpath" || isRegex
}

func (ch *chain) runStep(task *browser.Task, rest []*browser.Task) error {
	verb, last := step.Lookup(task.Verb), len(rest) == 0
	switch {
	case task.Alone():
		return ch.manage(task)
	case task.Verb == "search":
		return ch.search(task)
	case task.Verb == "research":
		return ch.research(task)
	case task.Verb == "read" && len(task.Args) > 0:
		return ch.readAll(task)
	case task.Verb == "session":
		return ch.keepLogin(task, last)
	}
	givesData := verb.Group == step.See || task.Verb == "tab" && task.Arg(0) == "list"
	task.Brief = !last && !givesData
	reply, err := ch.ask(daemon.Request{Op: daemon.Run, Task: task, Timeout: task.Timeout})
	if last {
		// Whoever reads the output may be waiting to use the session.
		ch.hangUp()
	}
	saved, failure := ch.takeDownloads(task, reply)
	err = cmp.Or(err, failure)
	if last && err == nil && ch.reach.local != nil && fillsForm(task.Verb) {
		ch.Notice("what was entered is lost when this command ends; chain it with the step that submits it (`web do`)")
	}
	switch {
	case err != nil:
		ch.evidence = slices.Concat(saved, reply.Events, reply.Records)
		return err
	case task.Brief || givesData:
		// Stdout is for the data. Exceptions are everyday noise, and `console` has them.
		ch.printToStderr(slices.DeleteFunc(reply.Events, func(r schema.Record) bool { return r.(*schema.WebEvent).Event == "exception" }))
		reply.Events = nil
	}
	if task.Brief {
		ch.warnIfChanging(reply.Records, rest[0])
		ch.print(saved, pageSize(task))
		return nil
	}
	if givesData {
		ch.printToStderr(saved)
	} else {
		reply.Events = append(saved, reply.Events...)
	}
	return ch.show(task, reply)
}

// warnIfChanging says when a step is about to read a page that the action before it has left changing.
func (ch *chain) warnIfChanging(records []schema.Record, next *browser.Task) {
	reads := step.Lookup(next.Verb).Group == step.See || next.Verb == "assert"
	for _, record := range records {
		if outcome, ok := record.(*schema.WebStep); ok && outcome.Changing && reads {
			ch.Notice("%s: %s", outcome.Verb, outcome.Outcome)
		}
	}
}

func fillsForm(verb string) bool {
	return slices.Contains([]string{"fill", "type", "clear", "select", "check", "uncheck", "upload"}, verb)
}

func (ch *chain) show(task *browser.Task, reply daemon.Reply) error {
	records := slices.Concat(reply.Events, reply.Records)
	switch {
	case reply.Page != nil:
		document, err := articleOf(reply.Page, "browser")
		if err != nil {
			return err
		}
		records = append(records, document)
	case reply.Image != nil:
		path, err := saveImage(task.Flags["out"], reply.Image)
		if err != nil {
			return schema.Errorf(schema.ExitWebArtifact, "cannot save the screenshot: %w", err)
		}
		records[0].(*schema.WebStep).Path = path
	case task.Verb == "console" && len(records) > 0:
		ch.placeInRepository(records, reply.FromLocalPage, task.Timeout)
	case task.Verb == "observe" && ch.JSON:
		records = records[1:] // each node names the page, and a pipe has no header
	case len(records) == 0:
		ch.Say("no %s", map[string]string{"console": "such console messages", "network": "such requests", "tab": "tabs"}[task.Verb])
	}
	ch.print(records, pageSize(task))
	return nil
}

// request adds what the runtime needs to know about the caller.
func (ch *chain) request(r daemon.Request) daemon.Request {
	r.Session, r.PublicHosts = cmp.Or(r.Session, ch.session), os.Getenv(policy.PublicEnv)
	r.SaveIn = ch.reach.saveIn()
	r.Browser, _ = chromium.Find() // dial has reported its absence, where that matters
	return r
}

// dial opens a connection for steps that need a browser.
func (ch *chain) dial() (daemon.Client, error) {
	if _, err := chromium.Find(); err != nil {
		return nil, err
	}
	return ch.reach.connect()
}

// ask sends a request on the chain's connection.
func (ch *chain) ask(r daemon.Request) (reply daemon.Reply, err error) {
	if ch.client == nil {
		if ch.client, err = ch.dial(); err != nil {
			return reply, err
		}
		ch.warnOfLostSession()
	}
	reply, err = ch.client.Do(ch.request(r))
	for _, notice := range reply.Notices {
		ch.Notice("%s", notice)
	}
	return reply, err
}

// warnOfLostSession says when a session cannot be what the user takes it for.
func (ch *chain) warnOfLostSession() {
	switch {
	case ch.reach.dir == "":
		ch.Notice("nothing can be stored here, so the session ends with this command (chain steps with `web do`)")
	case ch.reach.killed && !ch.reach.saved.Has(ch.session):
		ch.Notice("the browser was killed with its sessions; from now on, cookies and the address are saved and restored")
	}
}

func (ch *chain) hangUp() {
	if ch.client != nil {
		ch.client.Close()
		ch.client = nil
	}
}
