package model

import (
	"os"
	"path/filepath"
	"slices"
)

// Default is the model used unless Env names another. The manual has the
// measurements behind the choice.
const Default = "ibm-granite/granite-embedding-small-english-r2"

// Released is the default of 0.1.0.
const Released = "ibm-granite/granite-embedding-30m-english"

// A Release is one revision of a model on the Hugging Face Hub.
type Release struct {
	Name, Revision string
	Files          []File
	// QueryPrefix and PassagePrefix are what the model was trained to see before a text.
	QueryPrefix, PassagePrefix string
}

// A File of a release is pinned by its size and SHA-256.
type File struct {
	Name   string
	Size   int64
	SHA256 string
}

// Size is the number of bytes to download.
func (r Release) Size() (total int64) {
	for _, file := range r.Files {
		total += file.Size
	}
	return total
}

// IsIn reports whether a folder has all the files, at their sizes.
func (r Release) IsIn(folder string) bool {
	return !slices.ContainsFunc(r.Files, func(file File) bool {
		info, err := os.Stat(filepath.Join(folder, file.Name))
		return err != nil || info.Size() != file.Size
	})
}

// Catalog lists the models that can be downloaded.
func Catalog() []Release {
	vocabulary := File{"vocab.txt", 231508, "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"}
	sixLayers := File{"config.json", 612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"}
	pairs := File{"tokenizer.json", 3583228, "6c8aaa9a542084f2457eab775d4eeb51f92a70c0fd9de28d5edb0ddec3c08d30"}
	pooling := File{"1_Pooling/config.json", 191, "7fae3727656cff4a760964a58f1e4b31695c97c75d2e26346df32a87d494bbca"}
	return []Release{{
		Name: Default, Revision: "2ab6fa8ea2d674564defd37171ae19079b864b33",
		Files: []File{{"config.json", 1315, "154518e6452854eb11123ce433d165f2773437aa0f36935d2204249b2c327198"}, pooling, pairs,
			{"model.safetensors", 95332048, "dcbfaf2ee50d358763cbc0c08e5b045ecbf6aeb02dc0e86ffb910029bf9ebb5f"}},
	}, {
		Name: "ibm-granite/granite-embedding-english-r2", Revision: "47ea694b257b703fee9253d75c2b1f2985180498",
		Files: []File{
			{"config.json", 1307, "bc4ad4e8cd50c0069292863117823f665da70bbbdea40fd4ea77d80609ade241"},
			{"1_Pooling/config.json", 191, "d81961da36b56f4a1abfbf59a2469e1c49efa04b94a876908c48780894b0b307"},
			pairs,
			{"model.safetensors", 298041696, "23bd9625b32680f180703408ed9d8d7b3a9c1efe4c950111e3ae9d9695b21b29"},
		},
	}, {
		Name: Released, Revision: "9b5b096411652ec1189c68fcfb90d0a82c5b45af",
		Files: []File{
			{"config.json", 683, "875a866ab8bd1bdf0aa304977ce49c03c97323546ea67cb24110c00214cff984"},
			pooling,
			{"vocab.json", 798293, "ed19656ea1707df69134c4af35c8ceda2cc9860bf2c3495026153a133670ab5e"},
			{"merges.txt", 456356, "fe36cab26d4f4421ed725e10a2e9ddb7f799449c603a96e7f29b5a3c82a95862"},
			{"model.safetensors", 60602024, "3b1fcdc9c5eb954f603bc386474e321505ff29c6c67f21e3aa8db3d2d1a533cf"},
		},
	}, {
		Name: "sentence-transformers/all-MiniLM-L6-v2", Revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
		Files: []File{sixLayers, vocabulary,
			{"model.safetensors", 90868376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"}},
	}, {
		Name: "sentence-transformers/all-MiniLM-L12-v2", Revision: "a50ef00143b4d5391434df20ae11632588ac25be",
		Files: []File{{"config.json", 615, "bc451f333af67312ba0de5018ef1c9ba663cb18549443e568f0bd35262dc1c48"}, vocabulary,
			{"model.safetensors", 133466304, "d2d541e5f101695ae495eacd867a8d025ecfe8f9674fb23aa6cf93cdb60a5542"}},
	}, {
		Name: "intfloat/e5-small-v2", Revision: "ffb93f3bd4047442299a41ebb6fa998a38507c52",
		QueryPrefix: "query: ", PassagePrefix: "passage: ",
		Files: []File{{"config.json", 615, "5dfb0363cd0243be179c03bcaafd1542d0fbb95e8cbcf575fff3e229342adc2f"}, vocabulary,
			{"model.safetensors", 133466304, "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1"}},
	}}
}

// Find returns the release of that name.
func Find(name string) (Release, bool) {
	for _, release := range Catalog() {
		if release.Name == name {
			return release, true
		}
	}
	return Release{}, false
}
