// Takes the place of the kernel's resctrl_arch_rmid_read in a guest, where every count is 0. It gives
//   (epoch + 1) * (1000 * (id + 1) + 100 * domain + event)
// The test sets the epoch in the low half of a register that the guest does not use. The high half
// may hold 1 plus an id, whose total is then Unavailable in domain 0, and an Error in domain 1.
// The places of the arguments are those of Linux 7.3.
        .nops 9
        lea     1(%rcx), %r9d           // id + 1
        mov     16(%rsi), %esi          // domain
        mov     $0x20e, %ecx            // IA32_MTRR_PHYSBASE7
        rdmsr
        cmp     %edx, %r9d
        jne     1f
        cmp     $2, %r8d                // mbm_total_bytes
        jne     1f
        imul    $17, %esi, %eax
        sub     $22, %eax               // -EINVAL or -EIO
        ret
1:      imul    $1000, %r9d, %r9d
        imul    $100, %esi, %esi
        add     %esi, %r9d
        add     %r8d, %r9d
        inc     %eax
        imul    %r9, %rax
        mov     8(%rsp), %rdx
        mov     %rax, (%rdx)
        xor     %eax, %eax
        ret
