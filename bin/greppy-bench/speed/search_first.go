package speed

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"greppy/index/meaning"
)

// A labelled question is a line of the file from --questions.
type labelled struct {
	Query   string
	Answers []place
}

type place struct {
	File string
	Line int
}

func readQuestions(path string) (questions []labelled, err error) {
	text, err := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		var q labelled
		if err := json.Unmarshal([]byte(line), &q); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if len(q.Answers) > 0 {
			questions = append(questions, q)
		}
	}
	return questions, err
}

// firstAnswers compares the answers of an embedded repository with those of very first searches. For these, each
// question goes to a copy that has no vectors and no job. It takes its candidates' vectors from the original, which only saves time.
func (b *Bench) firstAnswers(greppy Cmd, store string) error {
	if b.questions == "" {
		b.Note("give --questions to compare the first search's answers with later ones")
		return nil
	}
	questions, err := readQuestions(b.questions)
	if err != nil {
		return err
	}
	scratch, err := b.Scratch()
	if err != nil {
		return err
	}
	const copyName = "first-search"
	copied := filepath.Join(scratch, copyName)
	if err := replicate(greppy.Dir, copied, copyFile); err != nil {
		return err
	}
	fresh := greppy.In(copied).With(meaning.MinutesEnv + "=0")
	fresh.Before = func() error {
		logs, err := filepath.Glob(filepath.Join(store, "cache", "roots", copyName+"-*", "meaning", "*.vectors"))
		for _, log := range logs {
			err = errors.Join(err, os.Remove(log))
		}
		return err
	}
	final, err := b.answered(greppy, questions)
	if err != nil {
		return err
	}
	if final == 0 {
		b.Note("%s answers none of the questions", greppy.Dir)
		return nil
	}
	first, err := b.answered(fresh, questions)
	if err == nil {
		b.Figure("answers among the first search's rows / later", float64(first)/float64(final), "x", AtLeast(0.9),
			fmt.Sprintf("%d / %d of %d questions", first, final, len(questions)))
	}
	return err
}

// answered counts the questions that have an answer among their rows.
func (b *Bench) answered(greppy Cmd, questions []labelled) (count int, err error) {
	for _, q := range questions {
		search := greppy.and("search", "--root", greppy.Dir, "--json", "--wait", "--limit", "8", "--", q.Query)
		rows, err := b.Output(search)
		if err != nil {
			search.Exit = 1 // no match
			if _, again := b.Output(search); again != nil {
				return 0, err
			}
		}
		isAnswer := func(line string) bool {
			var row place
			return json.Unmarshal([]byte(line), &row) == nil && slices.Contains(q.Answers, row)
		}
		if slices.ContainsFunc(strings.Split(rows, "\n"), isAnswer) {
			count++
		}
	}
	return count, nil
}
