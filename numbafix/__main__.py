from numbafix.cli import main

main()
