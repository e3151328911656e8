// Fails as PDF/A if a character or an image cannot be printed.
#import "common.typ": data, setup
#show: setup
#for it in data.texts [#box(it) ]
#for it in data.images { image(it, width: 2cm, height: 2cm, fit: "contain") }
