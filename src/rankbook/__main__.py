from rankbook.cli import main

main()
