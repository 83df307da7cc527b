# A boot sector that runs kernels under an emulator. It enters long mode, reads the rest
# of the disk to SCRIPT and obeys the records there: a kind, an address, a length and
# that many bytes. It reports on port 0xE9, and stops at the first fault.
.intel_syntax noprefix
.set SCRIPT, 0x10000000
.set SCRATCH, 0x20000
.set SECTORS, 0x7C00 + 504

.code16
base:
	cli
	xor ax, ax
	mov ds, ax
	mov es, ax
	in al, 0x92
	or al, 2
	out 0x92, al
	mov di, 0x1000
	mov cx, 0x1800
	xor ax, ax
	rep stosw
	mov word ptr [0x1000], 0x2003
	mov word ptr [0x2000], 0x3003
	# Map 1 GB in pages of 2 MB. Below SCRIPT, every second page is a fence.
	mov di, 0x3000
	mov eax, 0x83
map:	mov [di], eax
	cmp eax, SCRIPT
	jae 1f
	test di, 8
	jz 1f
	dec byte ptr [di]
1:	add eax, 0x200000
	add di, 8
	cmp di, 0x4000
	jb map
	mov eax, 0x40620 # PAE, FXSAVE, SIMD exceptions, XSAVE
	mov cr4, eax
	mov eax, 0x1000
	mov cr3, eax
	mov ecx, 0xC0000080
	rdmsr
	or ah, 1
	wrmsr
	lgdt [0x7C00 + (gdtr - base)]
	mov eax, 0x80000033
	mov cr0, eax
	ljmp 8, 0x7C00 + (long - base)

.code64
long:	mov esp, 0x7C00
	xor ecx, ecx
	xor edx, edx
	mov eax, 0xE7 # x87, SSE, AVX and the three parts of AVX-512
	xsetbv

	mov edi, SCRIPT
	mov ebx, 0xE0000001 # the first drive, by block number
read:	mov dx, 0x1F2
	mov al, 1
	out dx, al
	mov eax, ebx
1:	inc edx
	out dx, al
	shr eax, 8
	jnz 1b
	inc edx
	mov al, 0x20
	out dx, al
1:	in al, dx
	and al, 0x88
	cmp al, 8
	jne 1b
	mov dl, 0xF0
	mov ecx, 256
	rep insw
	inc ebx
	dec dword ptr [SECTORS]
	jnz read

	mov esi, SCRIPT
next:	lodsq
	mov ebx, eax
	lodsq
	mov rdi, rax
	lodsq
	mov rcx, rax
	cmp bl, 'w'
	je write
	cmp bl, 'c'
	je compare
	cmp bl, 'r'
	je run
	mov al, '$'
	out 0xE9, al
	ud2

write:	rep movsb
	jmp next

compare:
	lea rbp, [rsi + rcx]
	repe cmpsb
	jmp verdict

# The bytes are the address of the arguments, the rows, the columns, the index and the status.
run:	lea rbp, [rsi + rcx]
	mov rax, rdi
	mov rdi, [rbp - 40]
	mov rsi, [rbp - 32]
	mov r8, [rbp - 24]
	mov r9, [rbp - 16]
	mov r15d, SCRATCH
	call rax
	cmp rax, [rbp - 8]
verdict:
	mov al, '.'
	je 1f
	mov al, '!'
1:	out 0xE9, al
	mov rsi, rbp
	jmp next

gdt:	.quad 0, 0x00209A0000000000
gdtr:	.word 15
	.long 0x7C00 + (gdt - base)
.org 510
	.word 0xAA55
