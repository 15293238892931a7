package lang

import (
	"greppy/index/lang/golang"
)

var (
	langGo = Language{"go", golang.Extract, golang.Problems}
)

func byExtension(extension string) *Language {
	switch extension {
	case ".go":
		return &langGo
	}
	return nil
}
