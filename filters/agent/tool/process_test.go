package tool

import (
	"os/signal"
	"syscall"
	"testing"
)

func TestNohupKeepsItsMeaning(t *testing.T) {
	signal.Ignore(syscall.SIGHUP)
	_, stop := UntilSignal(t.Context())
	defer stop()
	if !signal.Ignored(syscall.SIGHUP) {
		t.Error("a hang-up would end the run")
	}
}
