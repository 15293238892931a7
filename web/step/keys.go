package step

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/go-rod/rod/lib/input"
)

// A Chord is a key with the modifiers that are held for it.
type Chord struct {
	Modifiers []input.Key
	Key       input.Key
}

// ParseChord reads a key such as Enter, a, or Control+Shift+ArrowLeft.
func ParseChord(text string) (Chord, error) {
	var chord Chord
	rest := text
	for {
		name, after, ok := strings.Cut(rest, "+")
		key, known := namedKey(name)
		if !ok || !known || key.Modifier() == 0 {
			break
		}
		chord.Modifiers, rest = append(chord.Modifiers, key), after
	}
	var known bool
	if chord.Key, known = namedKey(rest); !known {
		return chord, fmt.Errorf("%q is not a key; use a character, Enter, Tab, Escape, Space, Backspace, Delete, ArrowDown, PageUp, Home, F1 and so on, after Control+, Shift+, Alt+ or Meta+", text)
	}
	return chord, nil
}

// KeyFor returns the key of a US keyboard that types r.
func KeyFor(r rune) (input.Key, bool) {
	if r == '\n' {
		return input.Enter, true
	}
	return input.Key(r), ' ' <= r && r <= '~'
}

func namedKey(name string) (input.Key, bool) {
	if r, size := utf8.DecodeRuneInString(name); size == len(name) {
		return KeyFor(r)
	}
	key, ok := map[string]input.Key{
		"control": input.ControlLeft, "ctrl": input.ControlLeft, "shift": input.ShiftLeft, "alt": input.AltLeft,
		"meta": input.MetaLeft, "cmd": input.MetaLeft,
		"enter": input.Enter, "return": input.Enter, "tab": input.Tab, "escape": input.Escape, "esc": input.Escape,
		"space": input.Space, "backspace": input.Backspace, "delete": input.Delete, "insert": input.Insert,
		"up": input.ArrowUp, "down": input.ArrowDown, "left": input.ArrowLeft, "right": input.ArrowRight,
		"home": input.Home, "end": input.End, "pageup": input.PageUp, "pagedown": input.PageDown,
		"f1": input.F1, "f2": input.F2, "f3": input.F3, "f4": input.F4, "f5": input.F5, "f6": input.F6,
		"f7": input.F7, "f8": input.F8, "f9": input.F9, "f10": input.F10, "f11": input.F11, "f12": input.F12,
	}[strings.TrimPrefix(strings.ToLower(name), "arrow")]
	return key, ok
}
