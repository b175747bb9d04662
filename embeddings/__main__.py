from embeddings.cli.main import main

main()
